import fs from "node:fs";
import { makePrivateFolder, readTextIfExists } from "../util/files.ts";
import { memHome } from "../util/home.ts";
import { isObject, tryParseJson } from "../util/json.ts";

export interface LogEntry {
  /** ISO 8601. */
  at: string;
  event: string;
  host: string;
  session?: string;
  /** The work tree of the store. */
  root?: string;
  /** Since the process started. */
  ms: number;
  injected?: string[];
  note?: string;
  error?: string;
  dryRun?: boolean;
}

/** The log and one older file, each up to this size. */
const MAX_BYTES = 1024 * 1024;

export const logFile = (): string => memHome("hook.log");

export function appendLog(entry: LogEntry): void {
  const size = fs.statSync(logFile(), { throwIfNoEntry: false })?.size;
  if (size === undefined) makePrivateFolder(memHome());
  else if (size > MAX_BYTES) fs.renameSync(logFile(), `${logFile()}.1`);
  fs.appendFileSync(logFile(), `${JSON.stringify(entry)}\n`, { mode: 0o600 });
}

export function parseLog(text: string): LogEntry[] {
  return text
    .split("\n")
    .map(tryParseJson)
    .filter((entry): entry is LogEntry => isObject(entry) && typeof entry.at === "string");
}

/** Oldest first. */
export const readLog = (): LogEntry[] =>
  [`${logFile()}.1`, logFile()].flatMap((file) => parseLog(readTextIfExists(file) ?? ""));
