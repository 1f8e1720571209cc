// "Use tabs" and "never use tabs" have the same terms. This tells such pairs from two wordings of one statement.
import { openingOf, type Said, tellingTerms } from "./statement.ts";

interface Stance {
  affirmed: Set<string>;
  denied: Set<string>;
  /** "pnpm instead of npm": the terms that gave way, and those around them, among which is the winner. */
  choices: { losers: string[]; near: string[] }[];
}

/** A reason speaks freely of both sides, so only what comes before it is a stand. */
const REASON = /\b(?:because|since|so|otherwise|after|as it|which)\b.*/i;
const NEAR = 3;
const PLAIN_STAND = 9;
const SHORT_STATEMENT = 12;
const NUMBER = /\d+(?:\.\d+)*/g;
const CLAUSE_END = /[;:,()!?\n—]|\.(?:\s|$)|\s-\s|\b(?:but|or(?= no\b)|and (?=always|use|never|do))\b/i;
const NEGATION = /\b(never|not|no|cannot|avoid|stop|without|forbidden|banned|dont|\w+n['’]t)\b/i;
const NAME = String.raw`((?:the |an? |using )?[^\s,;]+(?: (?!(?:for|in|on|to|with|when|and|because|as|at)\b)[^\s,;]+)?)`;
const DISPLACING = [
  String.raw`\b(?:instead of|rather than) ${NAME}`,
  String.raw`(?:,| and| but) (?:not|never) (?!use\b|run\b)${NAME}`,
  String.raw`(?<=\b(?:prefer|chose|choose|picked|favou?r)\w* [^.;]{1,60} )over ${NAME}`,
  String.raw`(?<=\b(?:mov|switch|migrat|chang)(?:e|ed|ing|es)? [^.;]{0,60})(?:from|off) ${NAME}`,
  String.raw`\b(?:replaced?|swapped) ${NAME}(?= (?:with|by|for) )`,
  String.raw`\b(?:no longer use|stopped using|dropped) ${NAME}`,
].map((pattern) => new RegExp(pattern, "gi"));

const standsOf = (said: Said): string[] =>
  [said.title, openingOf(said).split(/(?<=[.!?])\s/)[0] ?? ""].map((sentence) => sentence.replace(REASON, ""));

const standTerms = (said: Said): Set<string> => new Set(standsOf(said).flatMap(tellingTerms));

/** Only in a short statement is it plain from the words alone what it is for and against. */
export const isPlain = (said: Said): boolean => standTerms(said).size <= PLAIN_STAND;

function stanceOf(said: Said): Stance {
  const [affirmed, denied] = [new Set<string>(), new Set<string>()];
  const choices: Stance["choices"] = [];
  for (let text of standsOf(said)) {
    for (const pattern of DISPLACING) {
      text = text.replace(pattern, (phrase: string, name: string, at: number, whole: string) => {
        const rest = whole.slice(at + phrase.length);
        const destination = /^ (to|with|by|for) /i.test(rest) ? tellingTerms(rest).slice(0, NEAR) : [];
        const near = [...tellingTerms(whole.slice(0, at)).slice(-NEAR), ...destination];
        // In "Node 22 instead of Node 20", only the 20 gives way.
        choices.push({ losers: tellingTerms(name).filter((term) => !near.includes(term)), near });
        return ";";
      });
    }
    for (const clause of text.split(CLAUSE_END)) {
      // The split keeps each negation at an odd index. A second one undoes the first: "never push without testing".
      for (const [i, part] of clause.split(NEGATION).entries()) {
        if (i % 2 === 0) for (const term of tellingTerms(part)) (i % 4 ? denied : affirmed).add(term);
      }
    }
  }
  for (const term of affirmed) if (denied.delete(term)) affirmed.delete(term);
  for (const term of choices.flatMap(({ losers }) => losers)) {
    affirmed.delete(term);
    denied.add(term);
  }
  return { affirmed, denied, choices };
}

const shared = (a: Set<string>, b: Set<string>): number => [...a].filter((term) => b.has(term)).length;

/** Whether `newer` turns from something that `older` stands for to something that it does not. */
export function displaces(newer: Said, older: Said): boolean {
  const { affirmed, denied, choices } = stanceOf(older);
  const losersOfOlder = choices.flatMap(({ losers }) => losers);
  const mentioned = new Set(tellingTerms(`${older.title}\n${openingOf(older)}`));
  return stanceOf(newer).choices.some(
    ({ losers, near }) =>
      losers.some((term) => affirmed.has(term)) &&
      !losers.some((term) => denied.has(term)) &&
      near.some((term) => losersOfOlder.includes(term) || !mentioned.has(term)),
  );
}

const ADOPTING = new RegExp(
  String.raw`\b(?:(?:mov|switch|migrat|chang)\w+ (?:over |back )?to|now (?:use|uses|run|runs|is|are)|(?:is|are) now) ${NAME}`,
  "gi",
);

/** Whether `newer` announces a change to something that `older` does not know of: "we moved to pnpm". */
export function announcesChange(newer: Said, older: Said): boolean {
  const known = tellingTerms(`${older.title}\n${older.text}`);
  const adopted = [...`${newer.title}\n${openingOf(newer)}`.matchAll(ADOPTING)].map(
    (match) => tellingTerms(match[1] ?? "")[0],
  );
  const saysNow = /\b(?<!from )now\b/i.test(openingOf(newer));
  return adopted.some((term) => term && !known.includes(term)) || (saysNow && differInDetail(newer, older));
}

export function areOpposed(a: Said, b: Said): boolean {
  if (displaces(a, b) || displaces(b, a)) return true;
  const [x, y] = [stanceOf(a), stanceOf(b)];
  const [forward, backward] = [shared(x.affirmed, y.denied), shared(x.denied, y.affirmed)];
  const agreeing = shared(standTerms(a), standTerms(b)) - forward - backward;
  // Two things that have swapped sides weigh more than the words around them.
  return forward + backward + Math.min(forward, backward, 1) > agreeing;
}

const lacks = (a: string[], b: string[]): string[] => [...new Set(a.filter((item) => !b.includes(item)))];
const hasOwn = (a: string[], b: string[]): boolean => lacks(a, b).length > 0 && lacks(b, a).length > 0;

function swapsOneTerm(a: string, b: string): boolean {
  const [x, y] = [tellingTerms(a), tellingTerms(b)];
  // Among many words, one that differs is more likely a synonym.
  if (new Set(x).size > SHORT_STATEMENT) return false;
  const [onlyX, onlyY] = [lacks(x, y), lacks(y, x)];
  return onlyX.length === 1 && onlyY.length === 1 && lacks(x, onlyX).join() === lacks(y, onlyY).join();
}

/** One sentence with another value in it: a different number, order or name. A rewording changes more than that. */
export function differInDetail(a: Said, b: Said): boolean {
  const [x, y] = [`${a.title}\n${openingOf(a)}`, `${b.title}\n${openingOf(b)}`];
  const found = (text: string, pattern: RegExp): string[] => text.toLowerCase().match(pattern) ?? [];
  const isReordered = tellingTerms(x).join() === tellingTerms(y).join();
  return (
    hasOwn(found(standsOf(a).join(" "), NUMBER), found(standsOf(b).join(" "), NUMBER)) ||
    (isReordered && hasOwn(found(x, /\b(before|after|on|off)\b/g), found(y, /\b(before|after|on|off)\b/g))) ||
    swapsOneTerm(x, y)
  );
}
