import path from "node:path";
import { claudeFolder } from "../folders.ts";
import type { TranscriptHome } from "../transcript-format.ts";

/** Claude Code cuts a long path's folder name at 200 characters. */
const lettersOf = (name: string): string => name.replace(/[^A-Za-z\d]/g, "").slice(0, 100);

export const claudeHome: TranscriptHome = {
  usualRoots: () => [path.join(claudeFolder(), "projects")],
  enters(name, workTrees) {
    if (["subagents", "tool-results", "memory"].includes(name)) return false;
    // A project's folder is its path with dashes. That only narrows the search: `shop/api` and `shop-api` look alike.
    const isProject = /^-|^[A-Za-z]--/.test(name);
    return !isProject || (workTrees?.some((tree) => lettersOf(name).startsWith(lettersOf(tree))) ?? true);
  },
  isNamedFor: (name, session) => name === session,
};
