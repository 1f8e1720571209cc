import type { JsonObject } from "../util/json.ts";
import { claudeDialect } from "./claude/dialect.ts";
import { codexDialect } from "./codex/dialect.ts";
import { cursorDialect } from "./cursor/dialect.ts";
import type { Dialect } from "./dialect.ts";
import { geminiDialect } from "./gemini/dialect.ts";
import type { HostId } from "./names.ts";
import { opencodeDialect } from "./opencode/dialect.ts";

const DIALECTS: Record<HostId, Dialect> = {
  claude: claudeDialect,
  codex: codexDialect,
  gemini: geminiDialect,
  opencode: opencodeDialect,
  cursor: cursorDialect,
};

/** The host that really sent a payload, and its dialect. Cursor also runs the hooks in Claude Code's settings. */
export function dialectFor(named: HostId, payload: JsonObject): { host: HostId; dialect: Dialect } {
  const host = "cursor_version" in payload ? "cursor" : named;
  return { host, dialect: DIALECTS[host] };
}
