import type { JsonObject } from "../util/json.ts";
import { claudeDialect } from "./claude/dialect.ts";
import type { Dialect } from "./dialect.ts";
import type { HostId } from "./names.ts";

const DIALECTS: Partial<Record<HostId, Dialect>> = { claude: claudeDialect };

/** The host that really sent a payload, and its dialect. */
export function dialectFor(host: HostId, _payload: JsonObject): { host: HostId; dialect: Dialect } {
  return { host, dialect: DIALECTS[host] ?? claudeDialect };
}
