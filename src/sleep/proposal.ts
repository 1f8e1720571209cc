import type { Evidence } from "../store/evidence.ts";
import type { MemoryType } from "../store/memory.ts";

/** One file before and after; undefined where it does not exist. */
export interface FileChange {
  path: string;
  before?: string;
  after?: string;
}

/** One decision for the reviewer, and one commit on the sleep branch. */
export interface Proposal {
  action: "add" | "update" | "retire";
  /** The memory that the proposal is named by: the new or edited one, else the retired one. */
  path: string;
  id?: string;
  type: MemoryType;
  title: string;
  /** The memory's prose. */
  text: string;
  evidence: Evidence[];
  /** Why, for a change that no quote explains: "Its file src/a.ts is now src/b.ts." */
  reason?: string;
  /** A correction has two: the old memory goes and the new one comes. */
  changes: FileChange[];
}

/** How a proposed memory does on the user's past prompts. */
export interface Replay {
  recalled: number;
  prompts: number;
  /** It would fire so often that it is probably noise. */
  tooBroad: boolean;
  /** Private: shown in the terminal, never in a pull request. */
  examples: string[];
}
