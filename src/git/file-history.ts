// What git knows about single files: who changed one, and what a deleted one held.
import { decodeText } from "../util/files.ts";
import { runGit, splitNul, tryGit } from "./run.ts";

export interface FileCommit {
  commit: string;
  author: string;
  committer: string;
  /** YYYY-MM-DD. */
  date: string;
  subject: string;
  change: "added" | "changed" | "renamed" | "deleted";
  /** The file's path in that commit. */
  path: string;
  /** Its path before a rename. */
  from?: string;
}

// A copy counts as added: the history of the file that it resembles is not its own.
const CHANGES: Record<string, FileCommit["change"]> = { A: "added", C: "added", R: "renamed", D: "deleted" };
const FORMAT = "--format=%x01%H%x00%aN%x00%cN%x00%as%x00%s";

function log(root: string, args: string[]): FileCommit[] {
  const output = tryGit(root, ["log", "--no-show-signature", "--name-status", "-z", FORMAT, ...args]) ?? "";
  return `\0${output}`.split("\0\x01").flatMap((record) => {
    const [commit = "", author = "", committer = "", date = "", subject = "", ...rest] = record.split("\0");
    const fields = splitNul(rest.join("\0"));
    const entries: FileCommit[] = [];
    while (fields.length > 1) {
      const letter = fields.shift()?.trim()[0] ?? "";
      const from = "RC".includes(letter) ? fields.shift() : undefined;
      const change = CHANGES[letter] ?? "changed";
      const file = fields.shift() ?? "";
      entries.push({ commit, author, committer, date, subject, change, path: file, ...(letter === "R" && { from }) });
    }
    return entries;
  });
}

/** The commits that made a file what it is, through renames, newest first. */
export function fileHistory(root: string, file: string): FileCommit[] {
  const commits = log(root, ["--follow", "--", file]);
  const birth = commits.findIndex(({ change }) => change === "added");
  return birth < 0 ? commits : commits.slice(0, birth + 1);
}

/** The deletions under a folder, newest first. With `holding`, only of files that held that text. */
export const deletions = (root: string, folder: string, holding?: string): FileCommit[] =>
  log(root, ["--diff-filter=D", "--no-renames", ...(holding ? [`-S${holding}`] : []), "--", folder]);

export function textAt(root: string, revision: string, file: string): string | undefined {
  const { ok, stdout } = runGit(root, ["cat-file", "blob", `${revision}:${file}`]);
  return ok ? decodeText(stdout) : undefined;
}

/** Whether HEAD holds the file as it is in the work tree. */
export function isCommitted(root: string, file: string): boolean {
  const committed = tryGit(root, ["rev-parse", "--verify", "--quiet", `HEAD:${file}`]);
  return committed !== undefined && committed === tryGit(root, ["hash-object", "--", file]);
}
