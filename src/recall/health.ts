import type { Store } from "../store/locate.ts";
import { listMemoryPaths } from "../store/scan.ts";
import { count } from "../util/text.ts";

export function cacheHealth(store: Store): { ok: boolean; detail: string } {
  return { ok: true, detail: `${count(listMemoryPaths(store).length, "memory")}, read from the files` };
}
