// Indexed terms that are spelled almost as a typed one is.
import { commonnessOf } from "./commonness.ts";
import type { Index } from "./index/reader.ts";

const SHORTEST_REPAIRED = 5;
/** Below this, changing one letter too often gives another real word: swift, shift. */
const SHORTEST_WITH_WRONG_LETTER = 7;
const SHORTEST_PREFIX = 4;
/** The most terms that one word is taken to be a slip for, or the start of. */
const MAX_READINGS = 4;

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

/** The first few of `words` that a memory has. */
function firstIndexed(index: Index, words: string[], most: number): string[] {
  const found: string[] = [];
  for (const word of new Set(words)) if (found.length < most && index.count(word) > 0) found.push(word);
  return found;
}

export const mayBeTypo = (index: Index, term: string): boolean =>
  term.length >= SHORTEST_REPAIRED && index.count(term) === 0 && isPlainWord(term) && commonnessOf(term) === "rare";

/** The commonest indexed term that is one slip away and starts with the same letter, unless many are. */
export function repairTypo(index: Index, term: string): string | undefined {
  const middle = term.length >> 1;
  // One slip leaves one end of the word whole.
  const ends = [` ${term.slice(0, middle)}`, `${term.slice(middle + 1)} `];
  const near = [-1, 0, 1]
    .map((more) => index.spellings(term.charAt(0), term.length + more))
    .flatMap((spellings) => ends.flatMap((end) => wordsWith(spellings, end)))
    .filter((word) => isTypoOf(term, word));
  const words = firstIndexed(index, near, MAX_READINGS + 1);
  if (words.length > MAX_READINGS) return undefined;
  return words.sort((a, b) => index.count(b) - index.count(a) || (a < b ? -1 : 1))[0];
}

/** The nearest indexed terms that start with this one, or that it starts with, at most `reach` letters longer. */
export function prefixRelatives(index: Index, term: string, reach: number): string[] {
  if (term.length < SHORTEST_PREFIX || !isPlainWord(term)) return [];
  const relatives: string[] = [];
  for (let more = 1; more <= reach && relatives.length < MAX_READINGS; more++) {
    const shorter = more <= 3 && term.length - more >= SHORTEST_PREFIX ? [term.slice(0, -more)] : [];
    const longer = wordsWith(index.spellings(term.charAt(0), term.length + more), ` ${term}`).sort();
    relatives.push(...firstIndexed(index, [...shorter, ...longer], MAX_READINGS - relatives.length));
  }
  return relatives;
}
