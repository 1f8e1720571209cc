// How often each memory was injected on this machine. It is kept apart from the memories, so their files never churn.
import fs from "node:fs";
import type { Store } from "../store/locate.ts";
import type { Memory } from "../store/memory.ts";
import { statePath } from "../store/state.ts";
import { makePrivateFolder, readTextIfExists } from "../util/files.ts";
import { asObject, asString, tryParseJson } from "../util/json.ts";

type Named = Pick<Memory, "id" | "path">;

/** The tally and one older file, each up to this size: about 20,000 recalls in all. */
const MAX_BYTES = 1024 * 1024;

const tallyFile = (store: Store): string => statePath(store, "recalls-1.jsonl");

export function countRecall(store: Store, { id, path }: Named): void {
  const file = tallyFile(store);
  const size = fs.statSync(file, { throwIfNoEntry: false })?.size;
  if (size === undefined) makePrivateFolder(statePath(store));
  else if (size > MAX_BYTES) fs.renameSync(file, `${file}.1`);
  fs.appendFileSync(file, `${JSON.stringify({ at: new Date().toISOString(), path, id })}\n`, { mode: 0o600 });
}

/** `last` is in ISO 8601. A memory with an id keeps its count through a rename. */
export function recallsOf(store: Store, memory: Named): { times: number; last?: string } {
  const recalls = [`${tallyFile(store)}.1`, tallyFile(store)]
    .flatMap((file) => (readTextIfExists(file) ?? "").split("\n"))
    .map((line) => asObject(tryParseJson(line)))
    .filter(({ id, path }) => (id && memory.id ? id === memory.id : path === memory.path));
  return { times: recalls.length, last: asString(recalls.at(-1)?.at) };
}
