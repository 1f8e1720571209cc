// Readers for JSON that somebody else wrote: a value of the wrong type reads as absent.

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asString = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
export const asStrings = (value: unknown): string[] => asArray(value).filter((item) => typeof item === "string");

export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const MAX_JSON_DEPTH = 1000;

/** Deep nesting costs JSON.parse a hundred times its size in memory. In a short text that does not matter. */
function isTooDeep(json: string): boolean {
  if (json.length < 64 * 1024) return false;
  let depth = 0;
  for (let i = 0; i < json.length && depth <= MAX_JSON_DEPTH; i++) {
    const character = json[i];
    if (character === '"') i = endOfString(json, i);
    else if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
  }
  return depth > MAX_JSON_DEPTH;
}

function endOfString(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (json[quote - 1 - slashes] === "\\") slashes++;
    if (slashes % 2 === 0) return quote;
  }
  return json.length;
}

/** For JSON that may be megabytes long. Undefined where it is not valid, or is nested too deeply. */
export const parseLargeJson = (json: string): unknown => (isTooDeep(json) ? undefined : tryParseJson(json));
