// Cuts a prompt or a command's output down to the few stretches that are worth looking up.
import { wordsOf } from "./terms.ts";

export interface Passage {
  text: string;
  /** Scales the evidence found in it. A stretch picked from among many has had more chances to match. */
  weight: number;
  /** A person typed it, so it may have typos. */
  typed?: boolean;
  /** Words that add to a match on the text, and make none by themselves. */
  setting?: string;
}

/** A text up to this long is read as a whole. */
const SHORT_TEXT = 600;
const MAX_LINE = 300;
/** Of a longer text, this much of the start and of the end is looked through. */
const MAX_SCANNED = 64 * 1024;
/** Above this, only long words are counted, since the short ones would not be chosen. */
const MAX_READ_IN_FULL = 4096;
const LONG_WORD = /\b[a-z_][\w-]{6,79}/gi;
const MAX_TELLING_WORDS = 32;
const MAX_ERROR_LINES = 3;
const ASIDE = 0.8;

const ERROR_WORDS =
  /error|exception|fail|fatal|panic|denied|refused|cannot|can't|could not|couldn't|unable|not found|no such|invalid|timed out|\berr\b/gi;

const bothEnds = (text: string): string =>
  text.length > 2 * MAX_SCANNED ? `${text.slice(0, MAX_SCANNED)}\n${text.slice(-MAX_SCANNED)}` : text;

/** The words that a text has least often, and of those the longest, in their order. Logs and code repeat the rest. */
function tellingWords(text: string): string {
  const counts = new Map<string, number>();
  const words = text.length <= MAX_READ_IN_FULL ? wordsOf(text) : (text.match(LONG_WORD) ?? []);
  for (let i = 0; i < words.length; i++) counts.set(words[i] as string, (counts.get(words[i] as string) ?? 0) + 1);
  const byWorth: string[][] = [];
  counts.forEach((count, word) => {
    if (word.length < 2 || word.length > 80 || word.charCodeAt(0) <= 0x39) return;
    const rank = Math.min(count - 1, 3) * 12 + Math.max(0, 12 - word.length);
    byWorth[rank] ??= [];
    byWorth[rank].push(word);
  });
  const chosen = new Set(byWorth.flat().slice(0, MAX_TELLING_WORDS));
  return [...counts.keys()].filter((word) => chosen.has(word)).join(" ");
}

/** The first and the last lines that report a failure. */
function errorLines(text: string): string[] {
  const lines = new Set<string>();
  ERROR_WORDS.lastIndex = 0;
  for (let found = ERROR_WORDS.exec(text); found; found = ERROR_WORDS.exec(text)) {
    const before = text.slice(Math.max(0, found.index - MAX_LINE / 2), found.index);
    const after = text.slice(found.index, found.index + MAX_LINE).split("\n", 1)[0] ?? "";
    lines.add(before.slice(before.lastIndexOf("\n") + 1) + after);
    ERROR_WORDS.lastIndex = found.index + after.length;
  }
  const all = [...lines];
  return all.length > MAX_ERROR_LINES ? [...all.slice(0, MAX_ERROR_LINES - 1), ...all.slice(-1)] : all;
}

const firstLine = (text: string): string => text.slice(0, MAX_LINE).split("\n", 1)[0] ?? "";

/** The last line, or the last sentences of a long one. Nothing, where the text ends in neither. */
function closingWords(text: string): string {
  const end = text.slice(-MAX_LINE);
  const start = end.includes("\n") ? end.lastIndexOf("\n") : end.search(/[.?!] /);
  return start < 0 ? "" : end.slice(start + 1);
}

const aside = (text: string): Passage => ({ text, weight: ASIDE });

/** Around a paste, people put their question first or last. */
export function passagesOfPrompt(prompt: string): Passage[] {
  if (prompt.length <= SHORT_TEXT) return [{ text: prompt, weight: 1, typed: true }];
  const scanned = bothEnds(prompt);
  return [
    { text: firstLine(prompt), weight: 1, typed: true },
    ...[closingWords(prompt), ...errorLines(scanned), tellingWords(scanned)].map(aside),
  ];
}

/** The command is read with its error, never alone: that `npm test` failed says nothing of why. */
export function passagesOfFailure(command: string, output: string): Passage[] {
  const text = bothEnds(output.replace(/^Exit code:? -?\d+$/gim, "")).trim();
  if (!text) return [];
  const errors = errorLines(text);
  const summary = text.length <= SHORT_TEXT ? text : errors.join("\n") || text.slice(-SHORT_TEXT);
  return [
    { text: summary, setting: firstLine(command), weight: 1 },
    ...errors.map((line) => ({ text: line, weight: errors.length === 1 ? 1 : ASIDE })),
  ];
}
