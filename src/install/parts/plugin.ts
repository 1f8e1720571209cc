// For a host without command hooks: a plugin that runs the same commands.
import { asObject, asStrings, tryParseJson } from "../../util/json.ts";
import { renderTemplate } from "../../util/package.ts";
import type { Draft, Part } from "./part.ts";
import { wholeFilePart } from "./text.ts";

const COMMANDS = /^const COMMANDS = (\{\}|\{$.*?^\});/ms;

export function findPluginCommands(draft: Draft): string[][] {
  const commands = tryParseJson(COMMANDS.exec(draft.text)?.[1] ?? "");
  return Object.values(asObject(commands)).map(asStrings);
}

/** `commands` has the words to run for each of mem's events. */
export function pluginPart(file: string, commands: Record<string, string[]>): Part {
  const rows = Object.entries(commands).map(([event, words]) => `  "${event}": ${JSON.stringify(words)}`);
  const filled = `const COMMANDS = {\n${rows.join(",\n")}\n};`;
  const text = renderTemplate("opencode-plugin.js").replace(COMMANDS, () => filled);
  return wholeFilePart("hooks", file, rows.length ? text : "");
}
