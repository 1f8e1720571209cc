// Codex reports a tool call as a request and its output, as an event when it ends, or both.

import { asArray, asObject, asString, asStrings, type JsonObject, tryParseJson } from "../../util/json.ts";
import { type Call, closeCall, commandOf, describeCall, type OpenCalls, openCall, textOf } from "../tool-call.ts";
import type { RawTurn } from "../transcript-format.ts";

const SHELL = "shell";
/** These only drive other tools, which report for themselves. */
const WRAPPERS = new Set(["exec", "wait", "write_stdin"]);
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;

function endedCall(type: unknown, item: JsonObject): (Call & { text: string; failed?: boolean }) | undefined {
  const streams = asStrings([item.stdout, item.stderr]).join("\n");
  if (type === "CommandExecution" || type === "exec_command_end") {
    const text = asString(item.aggregated_output) || streams;
    return { tool: SHELL, command: commandOf(item.command), text, failed: Boolean(item.exit_code) };
  }
  if (type === "FileChange" || type === "patch_apply_end") {
    return { tool: "apply_patch", files: Object.keys(asObject(item.changes)), edits: true, text: streams };
  }
  if (type !== "McpToolCall" && type !== "mcp_tool_call_end") return undefined;
  const { server, tool, arguments: input } = asObject(item.invocation ?? item);
  const result = asObject(asObject(item.result).Ok ?? item.result);
  const error = asString(asObject(item.error).message ?? asObject(item.result).Err);
  const call = describeCall(asStrings(["mcp", server, tool]).join("__"), input);
  return { ...call, text: error ?? textOf(result.content), failed: error !== undefined || result.isError === true };
}

export function endedToolTurns(item: JsonObject, calls: OpenCalls): RawTurn[] {
  const call = endedCall(item.type, item);
  if (!call) return [];
  const id = asString(item.call_id ?? item.id);
  closeCall(calls, id);
  return [{ role: "tool", ...call, failed: call.failed || item.status === "failed" || item.success === false, id }];
}

export function requestTool(item: JsonObject, calls: OpenCalls): void {
  const name = asStrings([item.namespace, item.name]).join("__").replace("____", "__") || SHELL;
  const call = describeCall(name, item.arguments ?? item.input ?? item.action);
  if (call.command && !name.startsWith("mcp__")) call.tool = SHELL;
  if (!WRAPPERS.has(asString(item.name) ?? "")) openCall(calls, asString(item.call_id) ?? "", call);
}

function answerTurns(answers: JsonObject): RawTurn[] {
  return Object.entries(answers).map(([question, answer]) => ({
    role: "user",
    via: "answer",
    question,
    text: asStrings(asArray(asObject(answer).answers))
      .join("\n")
      .replace(/^user_note: /gm, ""),
  }));
}

export function outputTurns(item: JsonObject, calls: OpenCalls): RawTurn[] {
  const id = asString(item.call_id);
  const call = closeCall(calls, id);
  if (!call) return [];
  const written = textOf(asObject(item.output).content ?? item.output);
  const json = asObject(written.startsWith("{") ? tryParseJson(written) : undefined);
  if (call.tool === "request_user_input") return answerTurns(asObject(json.answers));
  const bodyStart = call.tool === SHELL ? written.indexOf("\nOutput:\n") : -1;
  const header = written.slice(0, Math.max(0, bodyStart));
  // Its end is reported later.
  if (header.includes("Process running with session ID")) return [];
  const exitCode = asObject(json.metadata).exit_code ?? EXIT_CODE.exec(header)?.[1];
  const failed =
    exitCode === undefined ? /^(?:\w+ )?(?:verification )?failed\b/.test(written) : exitCode !== 0 && exitCode !== "0";
  const text = asString(json.output) ?? (bodyStart < 0 ? written : written.slice(bodyStart + "\nOutput:\n".length));
  return [{ role: "tool", ...call, text, failed, id }];
}
