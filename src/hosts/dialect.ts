import type { JsonObject } from "../util/json.ts";

export const HOOK_EVENTS = [
  "session-start",
  "user-prompt-submit",
  "post-tool-use",
  "pre-compact",
  "stop",
  "session-end",
] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];

export interface ToolUse {
  name: string;
  /** The host's id for the call. */
  id?: string;
  /** The shell command, where the tool ran one. */
  command?: string;
  /** The files that it read or changed, absolute or relative to `cwd`. */
  files: string[];
  output: string;
  failed: boolean;
}

/** A host's payload, in the words that all hosts share. */
export interface HookCall {
  session?: string;
  cwd?: string;
  /** The host's transcript file. It is normal for it to be absent, or not to exist yet. */
  transcript?: string;
  /** The conversation itself, from a host that keeps no file. */
  conversation?: unknown;
  /** Why a session starts. */
  source?: "startup" | "resume" | "compact" | "clear" | "fork";
  /** What the person typed, without context that the host put before it. */
  prompt?: string;
  /** The subagent that the call comes from. It has a context of its own. */
  agent?: string;
  /** The host's id for this prompt or tool call, the same for two hooks that fire on one event. */
  occasion?: string;
  tool?: ToolUse;
}

/** How one host talks to a hook. */
export interface Dialect {
  read(payload: JsonObject, event: HookEvent): HookCall;
  /** The stdout that puts `context` before the model. */
  write(context: string, event: HookEvent, payload: JsonObject): string;
}
