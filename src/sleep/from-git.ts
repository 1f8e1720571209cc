import { type LoggedCommit, readHistory } from "../git/history.ts";
import { MAX_QUOTE } from "../store/evidence.ts";
import { STORE_FOLDER } from "../store/memory.ts";
import { maskSecrets } from "../trace/secrets.ts";
import { head, oneLine } from "../util/text.ts";
import { titleOf } from "./distillers/rules/wording.ts";
import type { Lesson } from "./lesson.ts";

const REASON = /\b(?:because|since|otherwise|caused|so that|broke)\b/i;

function lessonOf({ hash, author, date, message, files }: LoggedCommit): Lesson[] {
  if (files.length > 0 && files.every((file) => file.startsWith(`${STORE_FOLDER}/`))) return [];
  const [subject = "", ...body] = maskSecrets(message)
    .trim()
    .split(/\n{2,}/);
  const reason = body.find((paragraph) => REASON.test(paragraph));
  if (!reason) return [];
  const evidence = [{ kind: "commit" as const, trace: hash, speaker: author, date, quote: head(reason, MAX_QUOTE) }];
  const type = /^fix/i.test(subject) ? "fix" : "decision";
  return [{ type, title: titleOf(oneLine(subject)), text: oneLine(reason), evidence, worth: 0.5 }];
}

/** Lessons from the commits that give a reason. `since` is YYYY-MM-DD. */
export function lessonsFromGit(root: string, options: { ref: string; since?: string }): Lesson[] {
  return readHistory(root, options).flatMap(lessonOf);
}
