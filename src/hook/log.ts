import { memHome } from "../util/home.ts";
import { isObject, tryParseJson } from "../util/json.ts";
import { appendBounded, readBounded } from "./bounded-file.ts";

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

export const logFile = (): string => memHome("hook.log");

export const appendLog = (entry: LogEntry): void => appendBounded(logFile(), entry);

export function parseLog(text: string): LogEntry[] {
  return text
    .split("\n")
    .map(tryParseJson)
    .filter((entry): entry is LogEntry => isObject(entry) && typeof entry.at === "string");
}

/** Oldest first. */
export const readLog = (): LogEntry[] => parseLog(readBounded(logFile()));
