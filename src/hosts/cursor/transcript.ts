// Rows are `{role, message}`, with no times, ids, folder or tool results.
import path from "node:path";
import { asArray, asObject, asString, isObject, type JsonObject } from "../../util/json.ts";
import { insideTag } from "../tags.ts";
import { describeCall, textOf } from "../tool-call.ts";
import type { RawTurn, TranscriptFormat } from "../transcript-format.ts";

const SESSION_FILE = /^([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/;
const HOST_QUERY = /Implement the plan as specified, it is attached/;
/** Reasoning follows the reply, under a bold heading such as "Planning the tests", in the first person. */
const REASONING = /(?:^|\n)\*\*[A-Z][a-z]+ing\b[^\n*]{0,80}\*\*\n\n[^\n]{0,400}?\bI\b/;

function typedText(written: string): string {
  const text = insideTag("user_query", written) ?? (written.trimStart().startsWith("<") ? "" : written);
  return HOST_QUERY.test(text) ? "" : text;
}

function blockTurns(block: JsonObject): RawTurn[] {
  const text = (asString(block.text) ?? "").split(REASONING, 1)[0]?.replace(/^\[REDACTED\]$/gm, "") ?? "";
  if (block.type === "text") return [{ role: "assistant", text }];
  if (block.type !== "tool_use") return [];
  return [{ role: "tool", ...describeCall(asString(block.name) ?? "tool", block.input), text: "" }];
}

export const cursorFormat: TranscriptFormat<null> = {
  identify(row, file) {
    if ((row.role !== "user" && row.role !== "assistant") || !isObject(row.message)) return undefined;
    const [name, folder] = [path.basename(file), path.basename(path.dirname(file))];
    const session = name === `${folder}.jsonl` ? folder : SESSION_FILE.exec(name)?.[1];
    return { session, subagent: folder === "subagents" };
  },

  start: () => null,

  parse(row) {
    const { content } = asObject(row.message);
    if (row.role === "user") return [{ role: "user", text: typedText(textOf(content)) }];
    if (row.role !== "assistant") return [];
    const blocks = typeof content === "string" ? [{ type: "text", text: content }] : asArray(content);
    return blocks.filter(isObject).flatMap(blockTurns);
  },
};
