// What was asked about each stretch and what came of it, so that none is paid for twice. A record is found by the
// conversation alone: it still holds when the store has changed or the session has grown.
import path from "node:path";
import type { Store } from "../../store/locate.ts";
import { statePath } from "../../store/state.ts";
import type { Trace } from "../../trace/trace.ts";
import { listFolder, readTextIfExists } from "../../util/files.ts";
import { asObject, tryParseJson } from "../../util/json.ts";
import { refuseNewer, writeVersioned } from "../../util/versioned.ts";
import type { Findings } from "./job.ts";
import type { Shown } from "./prompt.ts";
import { digestOf, type Extent } from "./stretches.ts";

const VERSION = 1;

export interface Asked extends Extent {
  distiller: string;
  variant: string;
  /** The prompt's. */
  hash: string;
  shown: Shown[];
  /** Verified and masked. Absent for `files`, whose reply stays in the exchange folder. */
  findings?: Findings;
}

const folderOf = (store: Store, trace: Trace): string => statePath(store, "replies", trace.id);

/** A damaged record is passed over: it costs one more call. */
export function readAsked(store: Store, trace: Trace): Asked[] {
  const folder = folderOf(store, trace);
  const names = listFolder(folder).filter((name) => name.endsWith(".json"));
  return names.sort().flatMap((name) => {
    const file = path.join(folder, name);
    const record = asObject(tryParseJson(readTextIfExists(file) ?? ""));
    refuseNewer(file, record.version, VERSION);
    const { lessons, completions } = asObject(record.findings);
    const lists = record.findings ? [record.shown, lessons, completions] : [record.shown];
    return record.version === VERSION && lists.every(Array.isArray) ? [record as unknown as Asked] : [];
  });
}

export function saveAsked(store: Store, trace: Trace, asked: Asked): void {
  const name = digestOf([asked.distiller, asked.variant, asked.start, asked.hash].join("\n"));
  writeVersioned(path.join(folderOf(store, trace), `${name}.json`), VERSION, asked);
}
