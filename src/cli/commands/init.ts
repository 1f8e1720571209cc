import type { Command } from "commander";
import { createPersonalStore, createStore } from "../../store/create.ts";
import { requireCheckout } from "../../store/locate.ts";
import { examples, PERSONAL_OPTION, whereabouts } from "../context.ts";
import { openablePath, print } from "../output.ts";

export function register(program: Command): void {
  program
    .command("init")
    .description("make a memory store in this repository")
    .option("-y, --yes", "ask nothing")
    .option("--hosts <list>", "the agents to wire up, or none")
    .option(...PERSONAL_OPTION)
    .addHelpText(...examples("mem init", "mem init --yes --hosts none"))
    .action((_options: unknown, command: Command) => {
      const where = whereabouts(command);
      const { store, written } = where.personal ? createPersonalStore() : createStore(requireCheckout(where));
      print(`${written.length ? "Made" : "Found"} the store in ${openablePath(store.root, "memories")}`);
    });
}
