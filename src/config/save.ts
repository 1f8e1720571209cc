import { writeAtomic, writePrivate } from "../util/files.ts";
import { readVersioned } from "../util/versioned.ts";
import { CONFIG_VERSION, type SettingKey, type Settings, userConfigFile } from "./load.ts";

/** Sets or (with undefined) removes one setting, keeping all else in the file. */
export function saveSetting<Key extends SettingKey>(
  key: Key,
  value: Settings[Key] | undefined,
  file = userConfigFile(),
): void {
  const text = `${JSON.stringify({ version: CONFIG_VERSION, ...readVersioned(file, CONFIG_VERSION), [key]: value }, null, 2)}\n`;
  (file === userConfigFile() ? writePrivate : writeAtomic)(file, text);
}
