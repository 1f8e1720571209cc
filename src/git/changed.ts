import { splitNul, tryGit } from "./run.ts";

/** The files that differ from HEAD or are new. None when git is missing or takes longer than `timeoutMs`. */
export function changedFiles(root: string, timeoutMs: number): string[] {
  const args = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules"];
  try {
    return splitNul(tryGit(root, args, { timeoutMs })).map((entry) => entry.slice(3));
  } catch {
    return [];
  }
}
