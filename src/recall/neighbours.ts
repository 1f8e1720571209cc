// Indexed terms that are spelled almost as a typed one is.
import { commonnessOf } from "./commonness.ts";
import type { Index } from "./index/reader.ts";

const SHORTEST_REPAIRED = 5;
/** Below this, changing one letter too often gives another real word: swift, shift. */
const SHORTEST_WITH_WRONG_LETTER = 7;
const SHORTEST_PREFIX = 4;

const isPlainWord = (term: string): boolean => /^[a-z]+$/.test(term);

/** One letter missing, added or wrong, or two swapped. */
function isTypoOf(typed: string, word: string): boolean {
  let at = 0;
  while (at < typed.length && typed[at] === word[at]) at++;
  if (typed.length < word.length) return typed.slice(at) === word.slice(at + 1);
  if (typed.length > word.length) return typed.slice(at + 1) === word.slice(at);
  if (typed.slice(at + 1) === word.slice(at + 1)) return typed.length >= SHORTEST_WITH_WRONG_LETTER;
  return typed[at] === word[at + 1] && typed[at + 1] === word[at] && typed.slice(at + 2) === word.slice(at + 2);
}

/** The words of a list of spellings in which `piece` stands. */
function wordsWith(spellings: string, piece: string): string[] {
  const words: string[] = [];
  for (let at = spellings.indexOf(piece); at >= 0; at = spellings.indexOf(piece, at + 1)) {
    words.push(spellings.slice(spellings.lastIndexOf(" ", at) + 1, spellings.indexOf(" ", at + 1)));
  }
  return words;
}

const commonestFirst = (index: Index, words: string[]): string[] =>
  [...new Set(words)]
    .filter((word) => index.count(word) > 0)
    .sort((a, b) => index.count(b) - index.count(a) || (a < b ? -1 : 1));

export const mayBeTypo = (index: Index, term: string): boolean =>
  term.length >= SHORTEST_REPAIRED && index.count(term) === 0 && isPlainWord(term) && commonnessOf(term) === "rare";

/** The commonest indexed term that is one slip away and starts with the same letter. */
export function repairTypo(index: Index, term: string): string | undefined {
  const middle = Math.ceil(term.length / 2);
  const spellings = [-1, 0, 1].map((more) => index.spellings(term.charAt(0), term.length + more)).join("");
  // One slip leaves one end of the word whole.
  const near = [` ${term.slice(0, middle)}`, `${term.slice(middle + 1)} `].flatMap((end) => wordsWith(spellings, end));
  return commonestFirst(
    index,
    near.filter((word) => isTypoOf(term, word)),
  )[0];
}

/** Indexed terms that start with this one, or that it starts with, and differ by at most `reach` letters. */
export function prefixRelatives(index: Index, term: string, reach: number): string[] {
  if (term.length < SHORTEST_PREFIX || !isPlainWord(term)) return [];
  const relatives: string[] = [];
  for (let more = 1; more <= reach; more++) {
    if (more <= 3 && term.length - more >= SHORTEST_PREFIX) relatives.push(term.slice(0, -more));
    relatives.push(...wordsWith(index.spellings(term.charAt(0), term.length + more), ` ${term}`));
  }
  return commonestFirst(index, relatives.slice(0, 50));
}
