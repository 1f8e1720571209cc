import { splitNul, tryGit } from "./run.ts";

export interface PathChange {
  action: "added" | "changed" | "renamed" | "removed";
  path: string;
  /** Absent for a change that is not committed yet. */
  commit?: { hash: string; author: string; date: string };
}

const ACTIONS: Record<string, PathChange["action"]> = { A: "added", "?": "added", R: "renamed", D: "removed" };

export function uncommittedChanges(root: string, folder: string): PathChange[] {
  const status = tryGit(root, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", folder]);
  return splitNul(status).map((entry) => ({
    action: ACTIONS[entry.trim().charAt(0)] ?? "changed",
    path: entry.slice(3),
  }));
}

/** What the latest commits of HEAD did under a folder, newest first. `since` and each date are YYYY-MM-DD. */
export function committedChanges(root: string, folder: string, commits: number, since?: string): PathChange[] {
  const range = [`--max-count=${commits}`, ...(since ? [`--since=${since}T00:00:00`] : [])];
  const format = ["-z", "--name-status", "--find-renames", "--no-show-signature", "--format=:%h %cs %aN"];
  const fields = splitNul(tryGit(root, ["log", ...format, ...range, "HEAD", "--", folder]));
  const changes: PathChange[] = [];
  let commit: PathChange["commit"];
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i]?.trim() ?? "";
    if (field.startsWith(":")) {
      const [hash = "", date = "", ...name] = field.slice(1).split(" ");
      commit = { hash, date, author: name.join(" ") };
      continue;
    }
    // A rename has the old path before the new one.
    i += field.startsWith("R") ? 2 : 1;
    changes.push({ action: ACTIONS[field.charAt(0)] ?? "changed", path: fields[i] ?? "", commit });
  }
  return changes;
}
