// Which files a work tree has, as git sees it.
import { git, splitNul, tryGit } from "./run.ts";

/** Tracked and new files, sorted. Those that a sparse checkout leaves out count; deleted ones do not. */
export function workTreeFiles(root: string): string[] {
  const entries = splitNul(
    git(root, ["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", "--deleted"]),
  );
  const files = new Set(entries.map((entry) => entry.slice(2)));
  for (const entry of entries) if (entry.startsWith("R ")) files.delete(entry.slice(2));
  return [...files].sort();
}

/** Those of the paths that git ignores, whether or not they exist. */
export function ignoredPaths(root: string, paths: string[]): Set<string> {
  if (paths.length === 0) return new Set();
  // check-ignore refuses literal pathspecs; a leading `./` keeps a path from reading as pathspec magic.
  const options = { input: paths.map((path) => `./${path}\0`).join(""), env: { GIT_LITERAL_PATHSPECS: "0" } };
  const ignored = splitNul(tryGit(root, ["check-ignore", "--no-index", "--stdin", "-z"], options));
  return new Set(ignored.map((path) => path.slice(2)));
}
