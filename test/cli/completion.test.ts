import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { run, tempRepo } from "../support/world.ts";

/** Each prints what the script in ./completions offers at the end of the line in $LINE. */
const DRIVERS = {
  bash: `source ./completions; read -ra COMP_WORDS <<< "$LINE"; [[ $LINE == *' ' ]] && COMP_WORDS+=('')
    COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _mem; printf '%s\\n' "\${COMPREPLY[@]}"`,
  // zsh completes only in its line editor, so the two functions that show the matches are replaced.
  zsh: `compdef() { :; }; _files() { :; }; _describe() { print -l -- \${(M)\${\${(P)2}%%:*}:#$PREFIX*}; }
    source ./completions; words=("\${(@s: :)LINE}"); CURRENT=$#words; PREFIX=$words[-1]; _mem`,
  fish: `source ./completions; complete -C "$LINE" | cut -f 1`,
};

describe.each(Object.keys(DRIVERS))("%s", (shell) => {
  test.skipIf(spawnSync(shell, ["-c", "true"]).status !== 0)("completes commands, options and values", async () => {
    const repo = await tempRepo();
    repo.write("completions", await repo.mem("completion", shell));
    const offered = async (LINE) => {
      const { stdout, stderr } = await run(shell, ["-c", DRIVERS[shell]], {
        cwd: repo.root,
        env: { ...repo.env, LINE },
      });
      expect(stderr).toBe("");
      return stdout.split("\n").filter(Boolean).sort();
    };
    expect(await offered("mem forg")).toEqual(["forget"]);
    expect(await offered("mem --repo list config ")).toEqual(["get", "help", "list", "set", "unset"]);
    expect(await offered("mem pin use-pnpm --al")).toEqual(["--always"]);
    expect(await offered("mem list --json --type pr")).toEqual(["preference", "procedure"]);
    expect(await offered("mem config set --team recall.li")).toEqual(["recall.limit"]);
  });
});
