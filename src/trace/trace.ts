import type { HostId } from "../hosts/names.ts";

interface Said {
  /** Secrets are already masked. */
  text: string;
  /** ISO 8601, where the host records it. */
  at?: string;
}

/** Words that a person typed or chose. */
export interface UserTurn extends Said {
  role: "user";
  /** Set where the words were not an ordinary prompt: a reason for rejecting a tool call, or an answer to a question. */
  via?: "rejection" | "answer";
  /** The agent's question that an answer belongs to. */
  question?: string;
}

export interface AssistantTurn extends Said {
  role: "assistant";
}

/** A tool call. `text` is its output, clipped. */
export interface ToolTurn extends Said {
  role: "tool";
  tool: string;
  /** The shell command, clipped. */
  command?: string;
  /** Files that it read or changed, relative to the session's folder where they are inside it. */
  files?: string[];
  /** Whether it changed those files. */
  edits?: boolean;
  failed?: boolean;
}

export type Turn = UserTurn | AssistantTurn | ToolTurn;

/** One session's trace, without its turns. */
export interface Trace {
  /** Eight hex digits, the same on every machine for one session. */
  id: string;
  host: HostId;
  session: string;
  file: string;
  /** The folder that the session ran in. */
  cwd?: string;
  /** The project's name, for a trace filed under the personal store. */
  project?: string;
  /** ISO 8601 times of its first and latest turn. */
  started: string;
  updated: string;
  turns: number;
  /** How many of its turns, from the start, sleep has finished with. */
  slept: number;
  /** Added by hand, or its session has ended. */
  ended: boolean;
}
