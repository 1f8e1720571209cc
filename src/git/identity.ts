import { MemError } from "../util/errors.ts";
import { tryGit } from "./run.ts";

export interface Person {
  name: string;
  email: string;
  /** Seconds since 1970. */
  timestamp: number;
  /** Minutes behind UTC. */
  timezoneOffset: number;
}

export function findPerson(root: string, role: "AUTHOR" | "COMMITTER"): Person | undefined {
  const match = /^(.*) <(.*)> (\d+) ([+-])(\d\d)(\d\d)$/.exec(tryGit(root, ["var", `GIT_${role}_IDENT`]) ?? "");
  if (!match) return undefined;
  const [, name = "", email = "", time, sign, hours, minutes] = match;
  const offset = Number(hours) * 60 + Number(minutes);
  return { name, email, timestamp: Number(time), timezoneOffset: sign === "-" ? offset : 0 - offset };
}

export function requirePerson(root: string, role: "AUTHOR" | "COMMITTER"): Person {
  const person = findPerson(root, role);
  if (person) return person;
  throw new MemError({
    code: "no-identity",
    message: "git does not know your name and email, and a commit needs them.",
    hint: 'Run: git config --global user.name "Your Name" && git config --global user.email you@example.com',
  });
}
