// A file of JSON lines that any number of hooks append to, and that never grows past two megabytes in all.
import fs from "node:fs";
import path from "node:path";
import { ifExists, makePrivateFolder, readTextIfExists } from "../util/files.ts";

/** The file and one older one, each up to this size. */
const MAX_BYTES = 1024 * 1024;

export function appendBounded(file: string, row: object): void {
  const size = fs.statSync(file, { throwIfNoEntry: false })?.size;
  if (size === undefined) makePrivateFolder(path.dirname(file));
  else if (size > MAX_BYTES) ifExists(() => fs.renameSync(file, `${file}.1`));
  fs.appendFileSync(file, `${JSON.stringify(row)}\n`, { mode: 0o600 });
}

/** Oldest first. */
export const readBounded = (file: string): string => [`${file}.1`, file].map(readTextIfExists).join("\n");
