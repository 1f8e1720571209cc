import type { Store } from "../../store/locate.ts";
import { tryLock } from "../../util/lock.ts";
import { cachePath } from "./cache.ts";
import { withExactIndex } from "./exact.ts";

/** The work of the process that `buildInBackground` starts. Gives the number of memories, unless another is at it. */
export async function buildIndex(store: Store): Promise<number | undefined> {
  const release = tryLock(cachePath(store, "building"));
  if (!release) return undefined;
  try {
    return await withExactIndex(store, (index) => index.summary.memories);
  } finally {
    release();
  }
}
