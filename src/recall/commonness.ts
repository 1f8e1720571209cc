import { stemmer } from "stemmer";
import { COMMON_WORDS, CONSTANT_WORDS, FOREIGN_WORDS } from "./everyday-words.ts";
import { startOf } from "./terms.ts";

/** How usual a term is in conversations with a coding agent, whatever a store holds. */
export type Commonness = "grammar" | "constant" | "common" | "rare";

const FOREIGN = FOREIGN_WORDS.replaceAll("\n", " ");
const CONSTANT = CONSTANT_WORDS.replaceAll("\n", " ");
const COMMON = COMMON_WORDS.replaceAll("\n", " ");

/** Stems only the few words that start as the term does; stemming a whole list would take a hook milliseconds. */
function holds(list: string, term: string): boolean {
  const start = ` ${startOf(term)}`;
  for (let at = list.indexOf(start); at >= 0; at = list.indexOf(start, at + 1)) {
    const word = list.slice(at + 1, list.indexOf(" ", at + 1));
    if (word === term || stemmer(word) === term) return true;
  }
  return false;
}

const isHiragana = (unit: number): boolean => unit >= 0x3040 && unit < 0x30a0;

function classify(term: string): Commonness {
  // In Chinese, Japanese and Korean a term is two characters, which is less than a word. Hiragana is mostly grammar.
  if (term >= "\u3000") return isHiragana(term.charCodeAt(term.length - 1)) ? "grammar" : "common";
  if (holds(CONSTANT, term) || (term.length <= 2 && Number(term) >= 0)) return "constant";
  if (holds(COMMON, term)) return "common";
  return holds(FOREIGN, term) ? "grammar" : "rare";
}

const known = new Map<string, Commonness>();

export function commonnessOf(term: string): Commonness {
  const commonness = known.get(term) ?? classify(term);
  known.set(term, commonness);
  return commonness;
}

/** Whether a term can say what a text is about. */
export const isTelling = (term: string): boolean => ["common", "rare"].includes(commonnessOf(term));
