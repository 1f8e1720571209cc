import { MAX_QUOTE } from "../../../store/evidence.ts";
import type { Turn } from "../../../trace/trace.ts";
import type { Candidate } from "../../lesson.ts";
import { type Sentence, sentencesOf } from "./sentences.ts";
import { asSentence, titleOf } from "./wording.ts";

export { finishedTasks } from "./finished-tasks.ts";

const REQUEST = /^(?:(?:please|also|and|ok),? )*(remember(?: that| this:| to)?|from now on|going forward)[,:]? /i;
const ORDER = /^(?:(?:please|also|and|ok),? )*(?=always |never (?!mind))/i;
const CORRECTION = /^we(?:'ve| have)? (?:moved|switched|migrated) (?:from \S+ )?to /i;
const WISH = /\b(?:always|never|use|prefer|should|must|don't|do not)\b/i;

function candidateOf({ text, quote }: Sentence): Candidate[] {
  if (text.endsWith("?") || quote.length > MAX_QUOTE) return [];
  const opening = REQUEST.exec(text) ?? ORDER.exec(text);
  if (!opening && !CORRECTION.test(text)) return [];
  const statement = text.slice(opening?.[0].length ?? 0);
  if (statement.split(" ").length < 2) return [];
  const isFact = !opening || (/^remember(?! to)/i.test(opening[1] ?? "") && !WISH.test(statement));
  const type = isFact ? "fact" : "preference";
  return [{ type, title: titleOf(statement), text: asSentence(statement), quotes: [quote], worth: 0.9 }];
}

/** The lessons in `turns` from the index `from` on. Earlier turns are context only. */
export function distilByRules(turns: Turn[], from: number): Candidate[] {
  return turns.slice(from).flatMap((turn) => (turn.role === "user" ? sentencesOf(turn.text).flatMap(candidateOf) : []));
}
