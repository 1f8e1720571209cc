import { asObject, asString, asStrings, type JsonObject } from "../../util/json.ts";
import type { Dialect, HookCall, HookEvent, ToolUse } from "../dialect.ts";

const SOURCES = ["startup", "resume", "compact", "clear", "fork"] as const;

function readTool(payload: JsonObject): ToolUse {
  const input = asObject(payload.tool_input);
  const response = asObject(payload.tool_response);
  return {
    name: asString(payload.tool_name) ?? "",
    id: asString(payload.tool_use_id),
    command: asString(input.command),
    files: asStrings([input.file_path, input.notebook_path]),
    output: asStrings([payload.error, response.stdout, response.stderr]).join("\n"),
    failed: typeof payload.error === "string" && payload.is_interrupt !== true,
  };
}

function eventName(event: HookEvent, payload: JsonObject): string {
  if (event === "session-start") return "SessionStart";
  if (event === "user-prompt-submit") return "UserPromptSubmit";
  // Claude Code drops context that carries another event's name.
  return typeof payload.error === "string" ? "PostToolUseFailure" : "PostToolUse";
}

export const claudeDialect: Dialect = {
  read: (payload, event): HookCall => ({
    session: asString(payload.session_id),
    cwd: asString(payload.cwd),
    transcript: asString(payload.transcript_path),
    source: SOURCES.find((source) => source === payload.source),
    prompt: asString(payload.prompt) ?? asString(payload.user_prompt),
    agent: asString(payload.agent_id),
    tool: event === "post-tool-use" ? readTool(payload) : undefined,
  }),
  write: (additionalContext, event, payload) =>
    JSON.stringify({ hookSpecificOutput: { hookEventName: eventName(event, payload), additionalContext } }),
};
