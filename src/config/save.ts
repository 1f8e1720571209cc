import fs from "node:fs";
import { applyEdits, modify } from "jsonc-parser";
import type { Checkout } from "../git/checkout.ts";
import { encodeLike } from "../util/encoding.ts";
import { decodeText, ifExists, writeInWorkTree, writePrivate } from "../util/files.ts";
import { CONFIG_VERSION, readSettingsFile } from "./file.ts";
import { type SettingKey, type Settings, teamConfigFile, userConfigFile } from "./load.ts";

function withValue(text: string, key: string, value: unknown): string {
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  return applyEdits(text, modify(text, [key], value, { formattingOptions }));
}

/** Sets or (with undefined) removes one setting, keeping all else in the file: the user's, or else the team's. */
export function saveSetting<Key extends SettingKey>(key: Key, value: Settings[Key] | undefined, team?: Checkout): void {
  const file = team ? teamConfigFile(team) : userConfigFile();
  const { version = CONFIG_VERSION } = readSettingsFile(file) ?? {};
  const before = ifExists(() => fs.readFileSync(file)) ?? Buffer.from("{}\n");
  const after = encodeLike(before, withValue(withValue(decodeText(before), "version", version), key, value));
  if (team) writeInWorkTree(team, file, after);
  else writePrivate(file, after);
}
