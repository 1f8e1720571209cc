// What a push would show to others.
import { decodeText } from "../util/files.ts";
import type { Remote } from "./remote.ts";
import { git, gitFailed, runGit, splitNul, tryGit } from "./run.ts";

export interface OutgoingText {
  /** A file's path, or "the message of commit 1a2b3c4". */
  where: string;
  text: string;
}

export const commitAt = (root: string, ref: string): string | undefined =>
  tryGit(root, ["rev-parse", "--verify", "--quiet", `${ref}^{commit}`]);

export const hasCommitsBeyond = (root: string, base: string, tip: string): boolean =>
  git(root, ["rev-list", "--max-count=1", tip, `^${base}`, "--"]) !== "";

export const pathsChanged = (root: string, from: string, to: string): string[] =>
  splitNul(git(root, ["diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to, "--"]));

/** Every commit message and every version of a file that the remote lacks, also those that a later commit undid. */
export function outgoingTexts(root: string, remote: Remote, tip: string): OutgoingText[] {
  const objects = git(root, ["rev-list", "--objects", tip, "--not", `--remotes=${remote.name}`, "--"]);
  if (!objects) return [];
  const format = "--batch=%(objectname) %(objecttype) %(objectsize) %(rest)";
  const { ok, stdout, stderr } = runGit(root, ["cat-file", format], { input: `${objects}\n` });
  if (!ok) throw gitFailed("cat-file", stderr);

  const texts: OutgoingText[] = [];
  for (let at = 0; at < stdout.length; ) {
    const start = stdout.indexOf("\n", at) + 1;
    const [id = "", type, size, ...path] = stdout.toString("utf8", at, start - 1).split(" ");
    const bytes = stdout.subarray(start, start + Number(size));
    if (type === "blob") texts.push({ where: path.join(" "), text: decodeText(bytes) });
    if (type === "commit") {
      const message = decodeText(bytes.subarray(bytes.indexOf("\n\n") + 2));
      texts.push({ where: `the message of commit ${id.slice(0, 7)}`, text: message });
    }
    at = start + bytes.length + 1;
  }
  return texts;
}
