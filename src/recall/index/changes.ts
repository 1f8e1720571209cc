import type { Store } from "../../store/locate.ts";
import { scanStore } from "../../store/scan.ts";
import { foldersChanged } from "./fresh.ts";
import type { Summary } from "./layout.ts";
import type { Index } from "./reader.ts";
import { stampOf } from "./stamp.ts";

/** How the files differ from an index. An edited file is both dropped and read. */
export interface Changes {
  toRead: string[];
  toDrop: Set<number>;
  folders: Summary["folders"];
}

/** `stale` are the entries that are known to be out of date. Added and removed files are found here. */
export function findChanges(store: Store, index: Index | undefined, stale: number[]): Changes {
  const paths = index?.paths() ?? [];
  const toDrop = new Set(stale);
  if (index && !foldersChanged(store, index)) {
    return { toRead: [...toDrop].map((number) => paths[number] as string), toDrop, folders: index.summary.folders };
  }
  const folders: Changes["folders"] = {};
  const scan = scanStore(store, (folder) => {
    folders[folder] = stampOf(`${store.root}/${folder}`);
  });
  const unknown = new Set([...scan.paths, ...scan.closed]);
  for (const [number, path] of paths.entries()) {
    if (index?.removed.has(number) || toDrop.has(number)) continue;
    if (!unknown.delete(path)) toDrop.add(number);
  }
  return { toRead: [...unknown], toDrop, folders };
}
