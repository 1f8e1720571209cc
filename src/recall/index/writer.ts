import { type Card, type Entry, weightedTerms } from "./entry.ts";
import { COUNT_BITS, KEYS, type ListItem, type ListName, MAX_COUNT, type Summary } from "./layout.ts";
import { STAMP_LENGTH } from "./stamp.ts";
import { TableWriter } from "./table-writer.ts";

/** More than a brief can hold, even after as many have been removed as a base will bear. */
const RECENT_KEPT = 800;

const groupIn = <K, V>(groups: Map<K, V[]>, key: K): V[] => groups.get(key) ?? (groups.set(key, []).get(key) as V[]);

function invert(entries: Entry[], first: number): Map<string, number[]> {
  const postings = new Map<string, number[]>();
  for (const [i, { card }] of entries.entries()) {
    if (!card) continue;
    for (const term of weightedTerms(card)) {
      const list = groupIn(postings, term);
      const last = list.length - 1;
      if (last < 0 || list[last - 1] !== first + i) list.push(first + i, (card.length << COUNT_BITS) + 1);
      else if (((list[last] as number) & MAX_COUNT) < MAX_COUNT) (list[last] as number)++;
    }
  }
  return postings;
}

function spellingsOf(terms: Iterable<string>): Map<string, string[]> {
  const spellings = new Map<string, string[]>();
  for (const term of terms) {
    if (/^[a-z]{4,}$/.test(term)) groupIn(spellings, KEYS.spellings(term.charAt(0), term.length)).push(term);
  }
  return spellings;
}

function listCard(card: Card, age: string, add: (name: ListName, value: string) => void): void {
  if (card.pinned) add("pinned", card.path);
  if (card.pinned === "always") add("always", card.path);
  if (card.done) add("ends", "");
  else add(card.type === "arc" ? "arcs" : card.type === "task" ? "tasks" : "recent", age);
  if (card.expires) add("ends", card.expires);
  if (card.project) add("projects", card.project);
  if (card.id) add("ids", card.id);
  for (const trigger of card.triggers) add("triggers", trigger);
  for (const file of card.files) add("files", file);
  for (const name of card.supersedes) add("supersedes", name);
}

export function listsOf(entries: Entry[], first: number): Map<ListName, ListItem[]> {
  const lists = new Map<ListName, ListItem[]>();
  for (const [i, { card, stamp, problems }] of entries.entries()) {
    const add = (name: ListName, value: string): void => void groupIn(lists, name).push([first + i, value]);
    if (problems.length > 0) add("problems", "");
    if (card) listCard(card, `${card.date} ${Math.floor(stamp[1])}`, add);
  }
  const newestFirst = (a: ListItem, b: ListItem): number => (a[1] < b[1] ? 1 : a[1] > b[1] ? -1 : 0);
  lists.get("recent")?.sort(newestFirst).splice(RECENT_KEPT);
  return lists;
}

export interface Contents {
  entries: Entry[];
  /** The number of the first entry. */
  first: number;
  /** The entries that `summary.removed` names. */
  removed: Entry[];
  lists: Map<ListName, ListItem[]>;
  summary: Summary;
}

export function writeTable({ entries, first, removed, lists, summary }: Contents): Buffer {
  const table = new TableWriter();
  const stamps = new Float64Array(entries.length * STAMP_LENGTH);
  for (const [i, entry] of entries.entries()) {
    table.put(KEYS.entry(first + i), JSON.stringify(entry));
    stamps.set(entry.stamp, i * STAMP_LENGTH);
  }
  table.put(KEYS.paths, entries.map((entry) => entry.path).join("\0"));
  table.put(KEYS.stamps, new Int32Array(stamps.buffer));

  const postings = invert(entries, first);
  for (const [term, list] of postings) table.put(KEYS.postings(term), list);
  for (const [term, list] of invert(removed, 0)) table.put(KEYS.removedPostings(term), list);
  for (const [key, words] of spellingsOf(postings.keys())) table.put(key, ` ${words.join(" ")} `);
  for (const [name, items] of lists) table.put(KEYS.list(name), JSON.stringify(items));
  table.put(KEYS.summary, JSON.stringify(summary));
  return table.finish();
}
