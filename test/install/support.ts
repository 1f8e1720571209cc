import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { parse } from "jsonc-parser";
import { folderAt, run, tempRepo, tempUser } from "../support/world.ts";

export const MEMORY = "# Invoices are numbered per tenant\n\nEach tenant has its own invoice number sequence.\n";
export const PROMPT = "How is the invoice number sequence kept for each tenant?";

/** A folder for the PATH that has only these of the machine's programs. */
export function pathWith(user, ...programs) {
  const bin = fs.mkdtempSync(path.join(user.base, "bin-"));
  for (const name of programs) {
    const file = execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
    fs.symlinkSync(file, path.join(bin, name));
  }
  return bin;
}

/** A user whose PATH has git and a shell, but no agent, no mem and no Node. */
export function bareUser(options) {
  const user = tempUser(options);
  user.env.PATH = pathWith(user, "git", "sh", "sed", "script", "stty", "cat");
  return user;
}

/** A repository with one memory, and its user's home. */
export async function machine({ files, ...options } = {}) {
  const user = bareUser();
  const repo = await tempRepo({ user, files: { "memories/fact/invoices.md": MEMORY, ...files }, ...options });
  return { repo, home: folderAt(user, user.home) };
}

/** Every file, link and folder, with its bytes and mode. Of git's own files, only those that people edit. */
export function snapshot(folder, found = {}) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    if (entry.name === ".mem" || (path.basename(folder) === ".git" && entry.name !== "info")) continue;
    if (entry.isSymbolicLink()) found[file] = `link to ${fs.readlinkSync(file)}`;
    else if (entry.isFile()) found[file] = `${fs.statSync(file).mode} ${fs.readFileSync(file, "latin1")}`;
    else snapshot(file, Object.assign(found, { [file]: "folder" }));
  }
  return found;
}

export const readJson = (folder, file) => parse(folder.read(file));

/** Runs a hook's line as a host does, through a shell. */
export const runLine = (repo, line, { cwd = repo.root, env = repo.env, payload = {} } = {}) =>
  run("/bin/sh", ["-c", line], { cwd, env, input: JSON.stringify({ cwd, prompt: PROMPT, ...payload }) });

export const promptLine = (settings) => settings.hooks.UserPromptSubmit.at(-1).hooks[0].command;
