// One proposal as the reviewer reads it in the pull request.
import { diffLines } from "diff";
import { inertCode, inertInline, inertProse } from "../forge/inert.ts";
import type { Evidence } from "../store/evidence.ts";
import type { Memory } from "../store/memory.ts";
import { parseMemory } from "../store/parse.ts";
import { renderTemplate } from "../util/package.ts";
import { clip, toLf } from "../util/text.ts";
import type { FileChange, Proposal } from "./proposal.ts";

/** How much of a proposal is shown. */
export interface Detail {
  /** Characters of each text and quote. */
  length: number;
  quotes: number;
}

export const ACTIONS = { add: "Add", update: "Update", retire: "Retire" };

const code = (text: string): string => inertInline(`\`${text}\``);
const memoryIn = (path: string, source?: string): Memory | undefined =>
  source === undefined ? undefined : parseMemory(path, source).memory;

function quoted({ quote, speaker, host, date, kind, trace }: Evidence, { length }: Detail): string {
  const who = [speaker, host, date].flatMap((part) => (part ? inertInline(part) : []));
  const source = [...who, `${kind} ${code(kind === "file" ? trace : trace.slice(0, 12))}`].join(", ");
  return `> “${inertInline(clip(quote, length))}”<br><sub>${source}</sub>`;
}

function changedLines({ before = "", after = "" }: FileChange, { length }: Detail): string {
  const lines = (diffLines(toLf(before), toLf(after), { maxEditLength: 200 }) ?? [])
    .filter((part) => part.added || part.removed)
    .map((part) => part.value.trimEnd().replace(/^/gm, part.added ? "+ " : "- "));
  return lines.length ? inertCode(clip(lines.join("\n"), length), "diff") : "";
}

/** What the change does to the memory's words or, where those stay, to the lines of its header. */
function change(proposal: Proposal, detail: Detail): string[] {
  const prose = (text: string): string => inertProse(clip(text, detail.length));
  if (proposal.action !== "update") return [prose(proposal.text)];
  const blocks = proposal.changes.flatMap((file) => {
    const old = memoryIn(file.path, file.before);
    if (!old) return [];
    const isSameFile = file.path === proposal.path;
    if (isSameFile && old.title === proposal.title && old.text === proposal.text) {
      return { text: changedLines(file, detail), reworded: false };
    }
    const where = isSameFile ? "" : ` (${code(file.path)}${file.after === undefined ? ", which goes" : ""})`;
    return { text: `**Before**${where}: ${inertInline(old.title)}\n\n${prose(old.text)}`, reworded: true };
  });
  const texts = blocks.map((block) => block.text);
  if (!blocks.some((block) => block.reworded)) return [prose(proposal.text), ...texts];
  return [...texts, `**After**: ${inertInline(proposal.title)}`, prose(proposal.text)];
}

/** The keys that make a memory be recalled whatever the prompt is about. A reviewer must not miss them. */
function reach(memory: Memory | undefined): string[] {
  if (!memory) return [];
  const pinned = memory.pinned === "always" ? "**pinned to every prompt**" : "**pinned to every session**";
  const triggers = `always recalled by: ${inertInline(clip(memory.triggers.join(", "), 200))}`;
  return [...(memory.pinned ? [pinned] : []), ...(memory.triggers.length ? [triggers] : [])];
}

export function renderSection(proposal: Proposal, number: number, detail: Detail, link: string): string {
  const { path, action, reason } = proposal;
  const after = proposal.changes.find((file) => file.path === path)?.after;
  const file = after === undefined ? code(path) : `[${code(path)}](${link})`;
  const blocks = [
    reason ? `**Why**: ${inertInline(clip(reason, detail.length))}` : "",
    ...change(proposal, detail),
    ...proposal.evidence.slice(0, detail.quotes).map((evidence) => quoted(evidence, detail)),
  ];
  return renderTemplate("pull-request-proposal.md", {
    number: String(number),
    action: ACTIONS[action],
    title: inertInline(proposal.title),
    file: [file, ...reach(memoryIn(path, after))].join(" · "),
    content: blocks.filter(Boolean).join("\n\n"),
  }).trim();
}
