// Sessions that capture must leave alone. The hosts' own files outlive a trace, and would bring it back.
import fs from "node:fs";
import { memHome } from "../util/home.ts";
import { writeVersioned } from "../util/versioned.ts";
import { readIfIntact, type Session, sessionKey, TRACE_VERSION } from "./record.ts";

export interface Skip {
  why: "forgotten" | "disabled" | "dry-run" | "pruned";
  /** For a pruned trace, the time of its last turn. */
  until?: string;
}

// Not under one store: a session is as private in the store that is made next week.
const fileOf = (session: Session): string => memHome("skipped", `${sessionKey(session)}.json`);

export function skipOf(session: Session): Skip | undefined {
  if (!fs.existsSync(fileOf(session))) return undefined;
  return { why: "forgotten", ...readIfIntact(fileOf(session)) };
}

/** The user kept it out on purpose, so only naming its file to `mem trace add` brings it in. */
export const isKeptOut = (skip: Skip | undefined): boolean => skip?.why === "forgotten" || skip?.why === "disabled";

export function skipSession(session: Session, skip: Skip): void {
  if (!isKeptOut(skipOf(session))) writeVersioned(fileOf(session), TRACE_VERSION, skip);
}

export const stopSkipping = (session: Session): void => fs.rmSync(fileOf(session), { force: true });
