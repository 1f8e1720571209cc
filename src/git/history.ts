import { git, splitNul } from "./run.ts";

export interface LoggedCommit {
  hash: string;
  author: string;
  /** YYYY-MM-DD. */
  date: string;
  message: string;
  /** The paths that it changed. */
  files: string[];
}

export interface HistoryRange {
  ref: string;
  /** YYYY-MM-DD. */
  since?: string;
  limit: number;
}

/** Each commit opens with an empty field, which no path and no other field can be taken for. */
const FORMAT = "%x00%H%x00%aN%x00%as%x00%B";
const COMMIT_START = /(?:^|\0)\0(?=[0-9a-f]{40,64}\0)/;
/** The user's settings could change the output's shape or encoding. */
const PLAIN_OUTPUT = ["-z", "--name-only", "--no-renames", "--no-relative", "--no-show-signature", "--encoding=UTF-8"];

/** The commits that `ref` leads to, newest first and without merges. */
export function readHistory(root: string, { ref, since, limit }: HistoryRange): LoggedCommit[] {
  // Without a time, git takes the present time of day.
  const range = [`--max-count=${limit}`, ...(since ? [`--since=${since}T00:00:00`] : [])];
  const log = git(root, [
    "log",
    "--no-merges",
    `--format=${FORMAT}`,
    ...PLAIN_OUTPUT,
    ...range,
    "--end-of-options",
    ref,
    "--",
  ]);
  return log.split(COMMIT_START).flatMap((record) => {
    const [hash, author = "", date = "", message = "", ...paths] = record.split("\0");
    const files = paths.map((path) => path.replace(/^\n/, "")).filter(Boolean);
    return hash ? [{ hash, author, date, message, files }] : [];
  });
}

/** The paths of all files at `ref`. */
export const pathsAt = (root: string, ref: string): Set<string> =>
  new Set(splitNul(git(root, ["ls-tree", "-r", "-z", "--name-only", "--full-tree", "--end-of-options", ref])));
