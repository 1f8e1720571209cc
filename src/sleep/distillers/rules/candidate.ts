import { termsOfWord, wordsOf } from "../../../recall/terms.ts";
import { MAX_QUOTE } from "../../../store/evidence.ts";
import { dayOf } from "../../../util/text.ts";
import type { Candidate } from "../../lesson.ts";
import { expiryOf, withAbsoluteDates } from "./dates.ts";
import { filesNamedIn, filesWorthNaming, type TouchedFiles } from "./files.ts";
import { type Finding, type Passage, POINTS } from "./finding.ts";
import type { Sentence } from "./sentences.ts";
import { asSentence, titleOf } from "./wording.ts";

const MAX_QUOTES = 3;
const MAX_KEYWORDS = 10;
const IN_EVERY_ERROR = /^(?:err(?:or)?|fail(?:ed|ure)?|fatal|unexpected|found)$/i;

/** The words of the error, which the same failure would print again. */
function keywordsOf({ error = "" }: Finding): string[] {
  const words = wordsOf(error).filter(
    (word) => /^\D{3}/.test(word) && !word.includes("/") && !IN_EVERY_ERROR.test(word),
  );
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
  const named = filesNamedIn(text, touched);
  return {
    type,
    title: titleOf(dated(finding.claim), type !== "fix" && (type !== "fact" || points === POINTS.requested)),
    text,
    files: named.length > 0 ? named : filesWorthNaming(finding.edited ?? []),
    keywords: keywordsOf(finding),
    expires: type === "preference" ? expiryOf(text) : undefined,
    quotes: quotesOf(finding),
    worth: points / POINTS.requested,
  };
}
