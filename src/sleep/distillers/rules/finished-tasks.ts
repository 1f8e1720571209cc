import { termsOf } from "../../../recall/terms.ts";
import type { Memory } from "../../../store/memory.ts";
import type { Turn } from "../../../trace/trace.ts";
import { sentencesOf } from "./sentences.ts";

const FINISHED = /\b(?:done|finished|completed|implemented|fixed|added|removed|migrated|merged|shipped)\b/i;
const NOT_FINISHED = /\b(?:not|never|yet|will|once|when|if|should|need)\b|n't|\?$/i;

/** The open tasks that the turns from `from` on report as finished. */
export function finishedTasks(turns: Turn[], from: number, tasks: Memory[]): { path: string; quotes: string[] }[] {
  if (tasks.length === 0) return [];
  const reports = turns
    .slice(from)
    .flatMap((turn) => (turn.role === "tool" ? [] : sentencesOf(turn.text)))
    .filter(({ text }) => FINISHED.test(text) && !NOT_FINISHED.test(text));
  return tasks.flatMap(({ path, title }) => {
    const wanted = [...new Set(termsOf(title))];
    const report = reports.findLast(({ text }) => {
      const said = new Set(termsOf(text));
      return wanted.filter((term) => said.has(term)).length >= Math.max(2, wanted.length * 0.7);
    });
    return report ? [{ path, quotes: [report.quote] }] : [];
  });
}
