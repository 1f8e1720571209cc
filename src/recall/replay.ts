import type { Memory } from "../store/memory.ts";
import { rankMemories } from "./search.ts";

/** For each prompt, the paths that the hook would inject from a store of these memories. */
export const replayPrompts = (memories: Memory[], prompts: string[]): string[][] =>
  prompts.map((prompt) =>
    rankMemories(memories, prompt)
      .filter(({ shared }) => shared >= 2)
      .slice(0, 3)
      .map(({ memory }) => memory.path),
  );
