import { MemError } from "./errors.ts";
import { readTextIfExists, writePrivate } from "./files.ts";
import { isObject, type JsonObject, tryParseJson } from "./json.ts";

export function refuseNewer(file: string, found: unknown, supported: number): void {
  if (!(Number(found) > supported)) return;
  throw new MemError({
    code: "newer-format",
    message: `${file} has format version ${found}, and this release of mem reads up to ${supported}.`,
    hint: "Upgrade mem. The file was left as it is.",
  });
}

/** Reads a JSON object that has a `version`; undefined when there is no file. */
export function readVersioned(file: string, supported: number): JsonObject | undefined {
  const text = readTextIfExists(file);
  if (text === undefined) return undefined;
  const value = text.trim() ? tryParseJson(text) : {};
  if (!isObject(value)) {
    throw new MemError({
      code: "bad-json",
      message: `${file} is not a valid JSON object.`,
      hint: "Correct it in an editor (JSON allows no comments or trailing commas), or move it away.",
    });
  }
  refuseNewer(file, value.version, supported);
  return value;
}

export function writeVersioned(file: string, version: number, value: object): void {
  writePrivate(file, `${JSON.stringify({ version, ...value }, null, 2)}\n`);
}
