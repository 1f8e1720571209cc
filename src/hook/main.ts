import fs from "node:fs";
import { loadConfig } from "../config/load.ts";
import { HOOK_EVENTS } from "../hosts/dialect.ts";
import { dialectFor } from "../hosts/dialects.ts";
import { isHostId } from "../hosts/names.ts";
import { findPlace } from "../store/locate.ts";
import { describeError } from "../util/errors.ts";
import { decodeText } from "../util/files.ts";
import { isObject, tryParseJson } from "../util/json.ts";
import type { Hook, Outcome } from "./event.ts";
import { appendLog, type LogEntry } from "./log.ts";
import { recallForPrompt } from "./prompt.ts";

function parseArguments(args: string[]): { event?: string; flags: Hook["flags"] } {
  const flags: Hook["flags"] = {};
  const words: string[] = [];
  for (let i = 0; i < args.length; i++) {
    const [, name, value] = /^--([\w-]+)(?:=(.*))?$/s.exec(args[i] ?? "") ?? [];
    if (name) flags[name] = value ?? args[++i];
    else words.push(args[i] ?? "");
  }
  return { event: words[1], flags };
}

async function handle(hook: Hook): Promise<Outcome> {
  if (hook.event === "user-prompt-submit") return recallForPrompt(hook);
  return { note: `nothing handles ${hook.event}` };
}

async function answer(name: string | undefined, flags: Hook["flags"], entry: LogEntry): Promise<void> {
  const event = HOOK_EVENTS.find((known) => known === name);
  const named = flags.host ?? "claude";
  if (!event || !isHostId(named)) throw new Error("unknown event or host; see: mem hook --help");
  const payload = tryParseJson(decodeText(fs.readFileSync(0)));
  if (!isObject(payload)) throw new Error("the payload on stdin is not a JSON object");

  const { host, dialect } = dialectFor(named, payload);
  const call = dialect.read(payload, event);
  const place = findPlace({ cwd: call.cwd ?? process.env.CLAUDE_PROJECT_DIR ?? process.cwd(), repo: flags.repo });
  Object.assign(entry, { host, session: call.session, root: place?.store.root });
  if (!place) {
    entry.note = "no store here; run: mem init";
    return;
  }
  const dryRun = entry.dryRun === true;
  const { context, ...outcome } = await handle({
    event,
    host,
    call,
    place,
    settings: loadConfig(place.store).settings,
    flags,
    dryRun,
  });
  Object.assign(entry, outcome);
  if (context && !dryRun) fs.writeSync(1, dialect.write(context, event, payload));
}

/** Whatever goes wrong, the host sees empty output and status 0, and the cause goes to the log. */
export async function runHook(args: string[]): Promise<void> {
  if (process.env.MEM_DISABLE === "1") return;
  const { event, flags } = parseArguments(args);
  const entry: LogEntry = { at: new Date().toISOString(), event: event ?? "", host: flags.host ?? "claude", ms: 0 };
  if (process.env.MEM_DRY_RUN === "1") entry.dryRun = true;
  try {
    await answer(event, flags, entry);
  } catch (error) {
    const { code, message, hint } = describeError(error);
    entry.error = code === "internal" ? message : `${message} ${hint}`;
  }
  try {
    appendLog({ ...entry, ms: Math.round(process.uptime() * 1000) });
  } catch {
    // With no log to write to, silence is all that is left.
  }
}
