import type { Neighbours } from "../recall/similar.ts";
import { announcesChange, areOpposed, displaces, isPlain } from "../recall/stance.ts";
import { type Statement, statementOf } from "../recall/statement.ts";
import type { Draft, MemoryType } from "../store/memory.ts";
import { isImported } from "./imported.ts";
import type { Lesson } from "./lesson.ts";

/** A fix or a task mentions what it is against without being a stand on it. */
const STANDS: MemoryType[] = ["preference", "decision", "fact", "procedure"];
const SAME_SUBJECT = 0.5;
/** "We moved from npm to pnpm" shares little with the memory that it ends, so naming the loser counts for more. */
const NAMED_SUBJECT = { choice: 0.2, other: 0.3 };

function corrects(lesson: Lesson, older: Draft, likeness: number): boolean {
  if (!STANDS.includes(older.type) || older.project !== lesson.project) return false;
  const isChoice = older.type === "preference" || older.type === "decision";
  if (likeness >= NAMED_SUBJECT[isChoice ? "choice" : "other"] && displaces(lesson, older)) return true;
  return likeness >= SAME_SUBJECT && ((isPlain(older) && areOpposed(lesson, older)) || announcesChange(lesson, older));
}

/** The memory that a lesson contradicts, judged by the words alone. A model names it outright. */
export function findCorrected<T extends Draft>(
  lesson: Lesson,
  among: Neighbours<T>,
  statement: Statement = statementOf(lesson),
): T | undefined {
  // Imported notes come in no order, so none of them can overrule another.
  if (!STANDS.includes(lesson.type) || isImported(lesson) || !isPlain(lesson)) return undefined;
  return among.near(statement).find(({ memory, score }) => corrects(lesson, memory, score))?.memory;
}
