import { Command } from "commander";
import { packageVersion } from "../util/package.ts";
import { examples } from "./context.ts";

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
  const program = new Command("mem")
    .description("Memory for coding agents, kept like code.")
    .version(packageVersion())
    .option("--repo <dir>", "the repository that holds the store (default: the nearest one, or MEM_REPO)")
    .configureHelp({ showGlobalOptions: true })
    // Usage errors are printed like every other error, by the entry point.
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .addHelpText(...examples("mem init", "mem sleep run", "mem sleep review", "mem search time zone"));

  // Completions describe every command, so that one needs them all.
  const isAlone = only !== undefined && only !== "completion" && Object.values(GROUPS).flat().includes(only);
  for (const [heading, names] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const name of names) if (!isAlone || name === only) (await load(name))?.register(program);
  }
  return program;
}
