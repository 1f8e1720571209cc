import fs from "node:fs";
import path from "node:path";
import { ifExists } from "../util/files.ts";
import type { Store } from "./locate.ts";
import { isMemoryPath, STORE_FOLDER } from "./memory.ts";

export const MAX_FOLDER_DEPTH = 32;

/** The paths of a store's memories, relative to the repository. Symlinks are not followed: they could lead anywhere. */
export function listMemoryPaths(store: Store, beforeFolder?: (folder: string) => void): string[] {
  const paths: string[] = [];
  const walk = (folder: string, depth: number): void => {
    beforeFolder?.(folder);
    for (const entry of ifExists(() => fs.readdirSync(path.join(store.root, folder), { withFileTypes: true })) ?? []) {
      const child = `${folder}/${entry.name}`;
      if (entry.isFile() && isMemoryPath(child)) paths.push(child);
      else if (entry.isDirectory() && !entry.name.startsWith(".") && depth < MAX_FOLDER_DEPTH) walk(child, depth + 1);
    }
  };
  walk(STORE_FOLDER, 0);
  return paths.sort();
}
