// Codex and Gemini CLI copied Claude Code's hook protocol, and mem's OpenCode plugin speaks it too.
import { asString, type JsonObject } from "../util/json.ts";
import type { HookCall } from "./dialect.ts";

const SOURCES = ["startup", "resume", "compact", "clear", "fork"] as const;

export const readCommonFields = (payload: JsonObject): HookCall => ({
  session: asString(payload.session_id),
  cwd: asString(payload.cwd),
  transcript: asString(payload.transcript_path) || undefined,
  source: SOURCES.find((source) => source === payload.source),
  prompt: asString(payload.prompt) ?? asString(payload.user_prompt),
  agent: asString(payload.agent_id),
});

/** Codex drops the context if the object has any other key. */
export const contextOutput = (hookEventName: string, additionalContext: string): string =>
  JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } });
