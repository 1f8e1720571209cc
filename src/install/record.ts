// What an uninstall cannot tell from the files themselves. It holds no copy of anyone's settings.
import fs from "node:fs";
import { memHome } from "../util/home.ts";
import { asObject, asStrings } from "../util/json.ts";
import { readVersioned, writeVersioned } from "../util/versioned.ts";
import type { Draft } from "./parts/part.ts";

const VERSION = 1;

export interface InstallRecord {
  /** By each file's real path. */
  before: Record<string, Draft["before"]>;
  /** The folders that an install had to make. */
  folders: string[];
  /** `<host>:<root>` for each project whose committed files this user has set up. */
  projects: string[];
}

export const recordFile = (): string => memHome("installs.json");

export function readRecord(): InstallRecord {
  const { before, folders, projects } = readVersioned(recordFile(), VERSION) ?? {};
  return {
    before: asObject(before) as InstallRecord["before"],
    folders: asStrings(folders),
    projects: asStrings(projects),
  };
}

export function writeRecord(record: InstallRecord): void {
  const before = Object.entries(record.before).filter(([, notes]) => Object.keys(notes).length > 0);
  if (before.length + record.folders.length + record.projects.length === 0) fs.rmSync(recordFile(), { force: true });
  else writeVersioned(recordFile(), VERSION, { ...record, before: Object.fromEntries(before) });
}
