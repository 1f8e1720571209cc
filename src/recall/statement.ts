// What a memory says, reduced to what two wordings of it have in common.
import type { Draft } from "../store/memory.ts";
import { head } from "../util/text.ts";
import { termsOf } from "./terms.ts";

export type Said = Pick<Draft, "title" | "text">;

export interface Statement {
  said: Said;
  /** The terms of the opening paragraph, or of the title where there is no prose. */
  core: Set<string>;
  /** Those, the title's, and those of the prose that follows closely. */
  all: Set<string>;
}

const OPENING = 300;
const NEARBY = 700;

/** Words that frame any lesson, and that a rewording swaps freely. */
const FRAMING = new Set(
  termsOf(`use run execute make sure keep remember note prefer want like need ensure get go put avoid stop never
  project repo repository codebase team user forward future thing way time work`),
);

/** A long word is cut short, so that forms which the stemmer keeps apart still meet. */
const shorten = (term: string): string => (/^[a-z]+$/.test(term) ? term.replace(/(?<=.{4})er$/, "").slice(0, 7) : term);

export const tellingTerms = (text: string): string[] =>
  termsOf(text)
    .filter((term) => !FRAMING.has(term))
    .map(shorten);

export const openingOf = ({ title, text }: Said): string =>
  head(text.trimStart(), OPENING).split(/\n\s*\n/)[0] || title;

export function statementOf(said: Said): Statement {
  const all = new Set(tellingTerms(`${said.title}\n${head(said.text, NEARBY)}`));
  const opening = new Set(tellingTerms(openingOf(said)));
  return { said, core: opening.size >= 2 ? opening : all, all };
}

/** How much of what `a` says is also in `b`, from 0 to 1. */
export function coverage(a: Statement, b: Statement): number {
  let shared = 0;
  for (const term of a.core) if (b.all.has(term)) shared++;
  return a.core.size ? shared / a.core.size : Number(a.said.title === b.said.title && a.said.text === b.said.text);
}

export const likeness = (a: Statement, b: Statement): number => (coverage(a, b) + coverage(b, a)) / 2;
