import { findPerson } from "./identity.ts";
import { git, tryGit } from "./run.ts";

export function initRepository(root: string): void {
  git(root, ["init", "--quiet", "--initial-branch=main"]);
}

export function ensureFirstCommit(root: string, folder: string, message: string): void {
  if (tryGit(root, ["rev-parse", "--verify", "HEAD"]) !== undefined) return;
  const anonymous = findPerson(root, "AUTHOR") ? [] : ["-c", "user.name=mem", "-c", "user.email=mem@localhost"];
  git(root, ["add", "--", folder]);
  git(root, [...anonymous, "commit", "--quiet", "--no-verify", `--message=${message}`]);
}
