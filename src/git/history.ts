import { git } from "./run.ts";

export interface LoggedCommit {
  hash: string;
  author: string;
  /** YYYY-MM-DD. */
  date: string;
  message: string;
  files: string[];
}

/** The commits that `ref` leads to, newest first and without merges. `since` is YYYY-MM-DD. */
export function readHistory(root: string, { ref, since }: { ref: string; since?: string }): LoggedCommit[] {
  const range = since ? [`--since=${since}T00:00:00`] : [];
  const format = ["-z", "--name-only", "--no-renames", "--no-show-signature", "--format=%x00%H%x00%aN%x00%as%x00%B"];
  const log = git(root, ["log", "--no-merges", ...format, ...range, "--end-of-options", ref, "--"]);
  return log.split(/(?:^|\0)\0(?=[0-9a-f]{40,64}\0)/).flatMap((record) => {
    const [hash, author = "", date = "", message = "", ...files] = record.split("\0");
    return hash ? [{ hash, author, date, message, files: files.map((file) => file.trim()).filter(Boolean) }] : [];
  });
}
