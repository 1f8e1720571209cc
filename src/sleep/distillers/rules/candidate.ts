import { termsOfWord, wordsOf } from "../../../recall/terms.ts";
import { MAX_QUOTE } from "../../../store/evidence.ts";
import type { Turn } from "../../../trace/trace.ts";
import { dayOf } from "../../../util/text.ts";
import type { Candidate } from "../../lesson.ts";
import { expiryOf, withAbsoluteDates } from "./dates.ts";
import { type Finding, type Passage, POINTS } from "./finding.ts";
import type { Sentence } from "./sentences.ts";
import { asSentence, titleOf } from "./wording.ts";

const MAX_QUOTES = 3;
const MAX_FILES = 3;
const MAX_KEYWORDS = 10;

const OUTSIDE_REPOSITORY = /^(?:[/~]|\.\.|\w:)/;
const TEST_FILE = /(?:^|[/._-])(?:tests?|specs?)[/._-]/;

/** The repository's files that the tools touched, by their base name. */
export type TouchedFiles = Map<string, Set<string>>;

const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export function touchedFiles(turns: Turn[]): TouchedFiles {
  const touched: TouchedFiles = new Map();
  for (const file of turns.flatMap((turn) => (turn.role === "tool" && !turn.failed && turn.files) || [])) {
    if (!OUTSIDE_REPOSITORY.test(file))
      touched.set(baseName(file), (touched.get(baseName(file)) ?? new Set()).add(file));
  }
  return touched;
}

/** The touched files that the prose names beyond doubt, or else the few that were changed to act on it. */
function filesOf(text: string, { edited = [] }: Finding, touched: TouchedFiles): string[] {
  const named = (text.match(/[\w@./-]+/g) ?? []).flatMap((word) => {
    const name = word.replace(/\.$/, "");
    const matches = [...(touched.get(baseName(name)) ?? [])].filter((file) => `/${file}`.endsWith(`/${name}`));
    return matches.length === 1 && /[./]/.test(name) ? matches : [];
  });
  const changed = edited.filter((file) => !OUTSIDE_REPOSITORY.test(file) && !TEST_FILE.test(file));
  const files = [...new Set(named.length > 0 ? named : changed)];
  return files.length <= MAX_FILES ? files : [];
}

/** The words of the error, which the same failure would print again. */
function keywordsOf({ error = "" }: Finding): string[] {
  const words = wordsOf(error).filter((word) => /^\D{3}/.test(word) && !word.includes("/"));
  return [...new Set(words.filter((word) => termsOfWord(word).length > 0))].slice(0, MAX_KEYWORDS);
}

/** As many of the passage's sentences as fit in one quote, and the rest in further ones. */
function spansOf({ message, sentences }: Passage): string[] {
  const spans: { start: number; end: number }[] = [];
  for (const { start, end } of sentences) {
    const last = spans.at(-1);
    if (last && end - last.start <= MAX_QUOTE) last.end = end;
    else spans.push({ start, end });
  }
  return spans.map(({ start, end }) => message.turn.text.slice(start, end));
}

function quotesOf(finding: Finding): string[] {
  const passages = [finding, finding.remedy ?? [], finding.restated ?? []].flat();
  const quoted = new Set<Sentence>();
  const fresh = passages.filter(({ sentences }) => {
    const isFresh = sentences.every((sentence) => !quoted.has(sentence));
    for (const sentence of sentences) quoted.add(sentence);
    return isFresh;
  });
  return [...new Set(fresh.flatMap(spansOf))].slice(0, MAX_QUOTES);
}

export function candidateOf(finding: Finding, touched: TouchedFiles): Candidate {
  const { type, prose, remedy, points } = finding;
  const said = new Date(finding.message.turn.at ?? Number.NaN);
  const dated = (words: string): string =>
    Number.isNaN(said.getTime()) ? words : withAbsoluteDates(words, dayOf(said));
  const text = [...prose, ...(remedy?.prose ?? [])].map((sentence) => asSentence(dated(sentence))).join(" ");
  return {
    type,
    title: titleOf(dated(finding.claim), type !== "fix" && (type !== "fact" || points === POINTS.requested)),
    text,
    files: filesOf(text, finding, touched),
    keywords: keywordsOf(finding),
    expires: type === "preference" ? expiryOf(text) : undefined,
    quotes: quotesOf(finding),
    worth: points / POINTS.requested,
  };
}
