// What an uninstall cannot tell from the files themselves. It holds no copy of anyone's settings.
import fs from "node:fs";
import { memHome } from "../util/home.ts";
import { asObject, asStrings } from "../util/json.ts";
import { readVersioned, writeVersioned } from "../util/versioned.ts";
import type { Installation } from "./installation.ts";
import type { Draft } from "./parts/part.ts";

const VERSION = 1;

export interface InstallRecord {
  /** By each file's real path. */
  before: Record<string, Draft["before"]>;
  /** The folders that an install had to make. */
  folders: string[];
  /** The installations into committed files that this user made. */
  projects: string[];
  /** Those made with `--hooks none`. Any other that has no hooks has lost them. */
  hookless: string[];
}

export function keyOf({ host, scope, checkout }: Installation): string {
  return scope === "user" ? host : `${host}:${scope === "local" ? "local:" : ""}${checkout?.root}`;
}

export const recordFile = (): string => memHome("installs.json");

export function readRecord(): InstallRecord {
  const { before, folders, projects, hookless } = readVersioned(recordFile(), VERSION) ?? {};
  return {
    before: asObject(before) as InstallRecord["before"],
    folders: asStrings(folders),
    projects: asStrings(projects),
    hookless: asStrings(hookless),
  };
}

export function writeRecord(record: InstallRecord): void {
  const before = Object.entries(record.before).filter(([, notes]) => Object.keys(notes).length > 0);
  const isEmpty = [before, record.folders, record.projects, record.hookless].every((list) => list.length === 0);
  if (isEmpty) fs.rmSync(recordFile(), { force: true });
  else writeVersioned(recordFile(), VERSION, { ...record, before: Object.fromEntries(before) });
}
