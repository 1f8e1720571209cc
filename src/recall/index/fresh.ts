import type { Store } from "../../store/locate.ts";
import type { Index } from "./reader.ts";
import { isUnchanged, STAMP_LENGTH } from "./stamp.ts";

/** Whether any file has been added, renamed or removed. It costs one `stat` for each folder. */
export const foldersChanged = (store: Store, index: Index): boolean =>
  Object.entries(index.summary.folders).some(([folder, stamp]) => !isUnchanged(`${store.root}/${folder}`, stamp));

/** The entries whose files have changed or gone. It costs one `stat` for each file. */
export function staleEntries(store: Store, index: Index): number[] {
  const paths = index.paths();
  const stamps = index.stamps();
  // The kernel looks up each name of a path in turn, so a relative one is quicker.
  const prefix = process.cwd() === store.root ? "" : `${store.root}/`;
  const stale: number[] = [];
  for (let number = 0; number < paths.length; number++) {
    if (index.removed.has(number)) continue;
    if (!isUnchanged(prefix + paths[number], stamps, number * STAMP_LENGTH)) stale.push(number);
  }
  return stale;
}
