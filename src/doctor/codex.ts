// Codex skips a hook that the user has not approved, and says nothing. Only Codex itself can tell which those are.
import { type Installation, layoutOf } from "../install/installation.ts";
import { hookEventOf, wordsOf } from "../install/launch.ts";
import { realFile } from "../install/saved-file.ts";
import { asArray, asObject, asString } from "../util/json.ts";
import { findProgram } from "../util/programs.ts";
import { count } from "../util/text.ts";
import { fault, ok, type Verdict, warning } from "./finding.ts";
import { askServer } from "./rpc.ts";

const APPROVE = "Start codex, type /hooks, and approve mem's hooks.";

export async function checkApproval(installation: Installation): Promise<Verdict> {
  const codex = findProgram("codex");
  const cwd = installation.checkout?.root ?? process.cwd();
  const result =
    codex &&
    (await askServer([codex, "app-server"], cwd, [
      { id: 1, method: "initialize", params: { clientInfo: { name: "mem", version: "1" } } },
      { method: "initialized" },
      { id: 2, method: "hooks/list", params: { cwds: [cwd] } },
    ]));
  if (!result) {
    const cause = codex ? "codex gave no answer" : "codex is not on the PATH";
    return warning(`The hooks' approval is unknown: ${cause}.`, APPROVE);
  }
  const file = realFile(layoutOf(installation).hooks);
  const hooks = asArray(asObject(asArray(result.data)[0]).hooks)
    .map(asObject)
    .filter((hook) => hookEventOf(wordsOf(asString(hook.command) ?? "")))
    .filter((hook) => realFile(asString(hook.sourcePath) ?? file) === file);
  if (hooks.length === 0) {
    const fix =
      installation.scope === "user"
        ? "Start codex and type /hooks to see why."
        : "Start codex here and trust the folder.";
    return fault(`Codex does not load the hooks in ${file}.`, fix);
  }
  const skipped = hooks.filter(
    (hook) => !["trusted", "managed"].includes(String(hook.trustStatus)) || hook.enabled === false,
  );
  if (skipped.length === 0) return ok("The hooks are approved.");
  return fault(`Codex skips ${count(skipped.length, "hook")}: not approved, changed since, or turned off.`, APPROVE);
}
