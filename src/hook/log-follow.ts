import fs from "node:fs";
import { ifExists } from "../util/files.ts";
import { type LogEntry, logFile, parseLog } from "./log.ts";

/** Gives a reader of the entries that it has not given yet. It follows each file by its inode, through a rotation. */
export function followLog(): () => LogEntry[] {
  let offsets = new Map<number, number>();
  return () => {
    const reached = new Map<number, number>();
    const entries = [`${logFile()}.1`, logFile()].flatMap((file) => {
      const stats = ifExists(() => fs.statSync(file));
      if (!stats) return [];
      const known = offsets.get(stats.ino) ?? 0;
      const from = known > stats.size ? 0 : known;
      const added = (from < stats.size && ifExists(() => fs.readFileSync(file).subarray(from))) || Buffer.alloc(0);
      const whole = added.lastIndexOf("\n") + 1;
      reached.set(stats.ino, from + whole);
      return parseLog(added.toString("utf8", 0, whole));
    });
    offsets = reached;
    return entries;
  };
}
