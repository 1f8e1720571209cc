// Reads go through the system's git: isomorphic-git loads whole packs, and misses partial clones and alternates.
import { decodeText } from "../util/files.ts";
import { git, gitFailed, runGit, splitNul, tryGit } from "./run.ts";

/** One file in one diff. A blob is absent on the side where the file does not exist. */
export interface BlobChange {
  path: string;
  before?: string;
  after?: string;
}

export interface Commit {
  id: string;
  parents: string[];
  message: string;
  /** Against its parent. A merge has none. */
  changes: BlobChange[];
}

const RAW_DIFF = ["--raw", "-r", "-z", "--no-abbrev", "--no-renames", "--no-ext-diff"];
const isFile = (mode = ""): boolean => mode.startsWith("100");

/** The texts of blobs, named by id or as `commit:path`. One that does not exist is left out. */
export function readBlobs(root: string, names: (string | undefined)[]): Map<string, string> {
  const wanted = [...new Set(names)].filter((name): name is string => name !== undefined && !name.includes("\n"));
  const texts = new Map<string, string>();
  if (wanted.length === 0) return texts;
  const { ok, stdout, stderr } = runGit(root, ["cat-file", "--batch", "--buffer"], { input: `${wanted.join("\n")}\n` });
  if (!ok) throw gitFailed("cat-file", stderr);
  let offset = 0;
  for (const name of wanted) {
    const start = stdout.indexOf(10, offset) + 1;
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)\n$/.exec(stdout.toString("latin1", offset, start)) ?? [];
    if (type === "blob") texts.set(name, decodeText(stdout.subarray(start, start + Number(size))));
    offset = type ? start + Number(size) + 1 : start;
  }
  return texts;
}

/** The blob of each ordinary file in a commit, by path. */
export function listFiles(root: string, commit: string, folder?: string): Map<string, string> {
  const files = new Map<string, string>();
  for (const entry of splitNul(
    git(root, ["ls-tree", "-r", "-z", "--full-tree", commit, ...(folder ? [folder] : [])]),
  )) {
    const tab = entry.indexOf("\t");
    if (isFile(entry)) files.set(entry.slice(tab + 1), entry.slice(12, tab));
  }
  return files;
}

function readChange(header: string, path: string): BlobChange {
  const [oldMode, newMode, before, after] = header.trim().slice(1).split(" ");
  const blob = (mode?: string, id?: string): string | undefined => (mode === "000000" ? undefined : id);
  return { path, before: blob(oldMode, before), after: blob(newMode, after) };
}

export function diffCommits(root: string, from: string, to: string): BlobChange[] {
  const fields = splitNul(git(root, ["diff-tree", ...RAW_DIFF, from, to]));
  return fields.flatMap((field, i) => (i % 2 ? [] : readChange(field, fields[i + 1] ?? "")));
}

/**
 * Commits, oldest first. `revisions` are as for `git log`, with `^` before one to stop at; one that does not
 * exist is ignored. With `paths`, only the commits and changes that touch them.
 */
export function listCommits(root: string, revisions: string[], paths: string[] = [], filter: string[] = []): Commit[] {
  if (revisions.every((revision) => revision.startsWith("^"))) return [];
  const order = ["--topo-order", "--reverse", "--full-history", "--root"];
  const plain = ["--no-show-signature", "--no-notes", "--no-color", "--no-follow", "--encoding=UTF-8"];
  const args = ["log", ...order, ...plain, ...RAW_DIFF, ...filter, "--format=%H %P%n%B", "--ignore-missing", "--stdin"];
  const input = `${[...revisions, ...(paths.length ? ["--", ...paths] : [])].join("\n")}\n`;
  const fields = splitNul(git(root, args, { input }));
  const commits: Commit[] = [];
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i] ?? "";
    if (/^\n?:/.test(field)) {
      commits.at(-1)?.changes.push(readChange(field, fields[++i] ?? ""));
      continue;
    }
    const [header = "", ...message] = field.split("\n");
    const [id = "", ...parents] = header.trim().split(" ");
    commits.push({ id, parents, message: message.join("\n"), changes: [] });
  }
  return commits;
}

/**
 * The files of a commit, under a folder, in which a line may match an extended pattern, in any case. The work tree is
 * five times quicker to search than objects are, so it is searched instead, and a file that differs there counts.
 */
export function grepFiles(root: string, commit: string, folder: string, pattern: string): string[] {
  const options = ["-l", "-z", "-i", "-E", "--full-name", "--no-color", "--no-recurse-submodules"];
  const matching = tryGit(root, ["grep", ...options, "-e", pattern, "--", folder]);
  const differing = git(root, ["diff-index", "--name-only", "-z", commit, "--", folder]);
  return [...splitNul(matching), ...splitNul(differing)];
}

/** The files under a folder that the work tree has and its last commit does not, or has in another state. */
export function uncommittedFiles(root: string, folder: string): string[] {
  const status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored", "--", folder];
  return splitNul(git(root, status)).map((entry) => entry.slice(3));
}
