import { spawn } from "node:child_process";
import fs from "node:fs";
import { statePath } from "../store/state.ts";
import { writePrivate } from "../util/files.ts";
import { tryLock } from "../util/lock.ts";
import { entryFile } from "../util/package.ts";
import type { Hook } from "./event.ts";

/** The log and one older file, each up to about this size. */
const MAX_LOG_BYTES = 256 * 1024;

function openLog(file: string): number {
  if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) fs.renameSync(file, `${file}.1`);
  const log = fs.openSync(file, "a", 0o600);
  fs.writeSync(log, `\n--- ${new Date().toISOString()}\n`);
  return log;
}

/** Starts a sleep that outlives the hook, unless one started within the cooldown. Says which, for the hook's log. */
export function startSleep({ place: { store, checkout }, settings }: Hook): string {
  const release = tryLock(statePath(store, "auto-sleep.lock"));
  if (!release) return "another hook is starting a sleep";
  try {
    const stamp = statePath(store, "auto-sleep.started");
    const last = fs.statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    // Absolute, so that a clock that was set back does not put sleep off for good.
    if (Math.abs(Date.now() - last) < settings["sleep.cooldownMinutes"] * 60_000)
      return "no sleep: within the cooldown";
    writePrivate(stamp, "");

    const logFile = statePath(store, "sleep.log");
    const log = openLog(logFile);
    const where = store.kind === "personal" ? ["--personal"] : ["--repo", store.root];
    const child = spawn(process.execPath, [entryFile(), "sleep", "run", "--background", ...where], {
      cwd: (checkout ?? store).root,
      detached: true,
      windowsHide: true,
      stdio: ["ignore", log, log],
    });
    child.on("error", (error) => fs.appendFileSync(logFile, `${error.message}\n`)).unref();
    fs.closeSync(log);
    return `started a sleep, which logs to ${logFile}`;
  } finally {
    release();
  }
}
