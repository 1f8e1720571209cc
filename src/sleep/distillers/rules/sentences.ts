import { oneLine } from "../../../util/text.ts";

export interface Sentence {
  /** Word for word as in the message. */
  quote: string;
  /** On one line and without emphasis. */
  text: string;
}

const FENCE = /^\s*(```|~~~)/;
const QUOTED_LINE = /^\s*>/;
const LIST_MARK = /^\s*(?:[-*+•]|\d{1,2}[.)])\s+/;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.)\s+/;

/** The sentences that a message's author wrote, without what is fenced or quoted. */
export function sentencesOf(message: string): Sentence[] {
  const sentences: Sentence[] = [];
  let fenced = false;
  for (const line of message.split("\n")) {
    if (FENCE.test(line)) fenced = !fenced;
    else if (!fenced && !QUOTED_LINE.test(line)) {
      for (const piece of line.replace(LIST_MARK, "").split(SENTENCE_END)) {
        const quote = piece.trim();
        if (quote) sentences.push({ quote, text: oneLine(quote.replaceAll("**", "")) });
      }
    }
  }
  return sentences;
}
