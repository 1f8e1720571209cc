import fs from "node:fs";
import path from "node:path";
import { ifExists } from "./files.ts";

/** The folders above a file that do not exist yet, deepest first. */
export function missingFolders(file: string): string[] {
  const folder = path.dirname(file);
  return fs.existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** A rename would replace even a file that its owner has made read-only. */
export function requireWritable(file: string): void {
  ifExists(() => fs.accessSync(file, fs.constants.W_OK));
  fs.accessSync(path.dirname(missingFolders(file).at(-1) ?? file), fs.constants.W_OK);
}
