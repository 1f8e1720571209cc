// "Use tabs" and "never use tabs" have the same terms. This tells such pairs from two wordings of one statement.
import { openingOf, type Said, tellingTerms } from "./statement.ts";

interface Stance {
  affirmed: Set<string>;
  denied: Set<string>;
  /** The denied terms that something else was chosen over: the `npm` of "pnpm instead of npm". */
  displaced: Set<string>;
}

const CLAUSE_END = /[;:,()!?\n—]|\.(?:\s|$)|\s-\s|\b(?:but|because|since|so|and (?=always|use|never|do))\b/i;
const NEGATION = /\b(never|not|no|cannot|avoid|stop|without|disabled?|forbidden|banned|dont|\w+n['’]t)\b/i;
const NAME = String.raw`((?:the |an? |using )?[^\s,;]+(?: (?!(?:for|in|on|to|with|when|and|because|as|at)\b)[^\s,;]+)?)`;
const DISPLACING = [
  String.raw`\b(?:instead of|rather than) ${NAME}`,
  String.raw`(?:,| and| but) (?:not|never) (?!use\b|run\b)${NAME}`,
  String.raw`(?<=\b(?:prefer|chose|choose|picked|favou?r)\w* [^.;]{1,60} )over ${NAME}`,
  String.raw`(?<=\b(?:mov|switch|migrat|chang)\w+ [^.;]{0,60})(?:from|off) ${NAME}`,
  String.raw`\b(?:replaced?|swapped) ${NAME}(?= (?:with|by|for) )`,
  String.raw`\b(?:no longer use|stopped using|dropped) ${NAME}`,
].map((pattern) => new RegExp(pattern, "gi"));

function stanceOf(said: Said): Stance {
  const stance: Stance = { affirmed: new Set(), denied: new Set(), displaced: new Set() };
  let text = `${said.title}\n${openingOf(said).split(/(?<=[.!?])\s/)[0]}`;
  for (const pattern of DISPLACING) {
    text = text.replace(pattern, (_, name: string) => {
      for (const term of tellingTerms(name)) stance.displaced.add(term);
      return ";";
    });
  }
  for (const clause of text.split(CLAUSE_END)) {
    // The split keeps each negation at an odd index. A second one undoes the first: "never push without testing".
    for (const [i, part] of clause.split(NEGATION).entries()) {
      if (i % 2 === 0) for (const term of tellingTerms(part)) (i % 4 ? stance.denied : stance.affirmed).add(term);
    }
  }
  const { affirmed, denied, displaced } = stance;
  for (const term of displaced) {
    // In "Node 22 instead of Node 20", only the 20 gives way.
    if (affirmed.has(term)) displaced.delete(term);
    else denied.add(term);
  }
  for (const term of affirmed) if (denied.delete(term)) affirmed.delete(term);
  return stance;
}

const shared = (a: Set<string>, b: Set<string>): number => [...a].filter((term) => b.has(term)).length;

/** Whether `newer` turns away from something that `older` recommends. */
export const displaces = (newer: Said, older: Said): boolean =>
  shared(stanceOf(newer).displaced, stanceOf(older).affirmed) > 0;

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
  const [x, y] = [stanceOf(a), stanceOf(b)];
  if (shared(x.displaced, y.affirmed) || shared(y.displaced, x.affirmed)) return true;
  const [forward, backward] = [shared(x.affirmed, y.denied), shared(x.denied, y.affirmed)];
  const agreeing = shared(x.affirmed, y.affirmed) + shared(x.denied, y.denied);
  return (forward > 0 && backward > 0) || forward + backward > agreeing;
}

const lacks = (a: string[], b: string[]): string[] => [...new Set(a.filter((item) => !b.includes(item)))];
const hasOwn = (a: string[], b: string[]): boolean => lacks(a, b).length > 0 && lacks(b, a).length > 0;

function swapsOneTerm(a: string, b: string): boolean {
  const [x, y] = [tellingTerms(a), tellingTerms(b)];
  const [onlyX, onlyY] = [lacks(x, y), lacks(y, x)];
  return onlyX.length === 1 && onlyY.length === 1 && lacks(x, onlyX).join() === lacks(y, onlyY).join();
}

/** One sentence with another value in it: a different number, order or name. A rewording changes more than that. */
export function differInDetail(a: Said, b: Said): boolean {
  const [x, y] = [`${a.title}\n${openingOf(a)}`, `${b.title}\n${openingOf(b)}`];
  const found = (text: string, pattern: RegExp): string[] => text.toLowerCase().match(pattern) ?? [];
  const isReordered = tellingTerms(x).join() === tellingTerms(y).join();
  return (
    hasOwn(found(x, /\d+(?:\.\d+)*/g), found(y, /\d+(?:\.\d+)*/g)) ||
    (isReordered && hasOwn(found(x, /\b(before|after|on|off)\b/g), found(y, /\b(before|after|on|off)\b/g))) ||
    swapsOneTerm(x, y)
  );
}
