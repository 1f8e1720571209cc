import type { Command } from "commander";
import { emptyProgram } from "./run.ts";

interface CommandModule {
  register(program: Command): void;
}

const GROUPS: Record<string, string[]> = {
  "Start:": ["init", "install", "uninstall", "import"],
  "Learn from conversations:": ["sleep", "trace"],
  "Find:": ["search", "recall", "list", "show", "why"],
  "Change by hand:": ["add", "edit", "pin", "done", "forget", "export"],
  "Look after it:": ["status", "check", "doctor", "log", "config", "completion"],
  "For agents:": ["hook", "mcp"],
};

const load = (name: string): Promise<CommandModule | undefined> =>
  (async () => import(`./commands/${name}.ts`))().catch((error) => {
    if (!String(error).includes("Module not found in bundle")) throw error;
  });

/** With `only`, that command alone is loaded, which keeps `mem search` from paying for git and markdown libraries. */
export async function createProgram(only?: string): Promise<Command> {
  const program = emptyProgram();
  // Completions describe every command, so that one needs them all.
  const isAlone = only !== undefined && only !== "completion" && Object.values(GROUPS).flat().includes(only);
  for (const [heading, names] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const name of names) if (!isAlone || name === only) (await load(name))?.register(program);
  }
  return program;
}
