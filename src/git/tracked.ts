import { splitNul, tryGit } from "./run.ts";

/** Whether the index has this very path, as a file or a link. */
export const isTracked = (root: string, file: string): boolean =>
  splitNul(tryGit(root, ["ls-files", "-z", "--", file])).includes(file);
