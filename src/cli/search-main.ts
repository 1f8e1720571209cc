import { register } from "./commands/search.ts";
import { emptyProgram, runProgram } from "./run.ts";

/** `mem search` without the ES module loader, which would add half of Node's start-up to it. */
export function runSearch(args: string[]): Promise<void> {
  const program = emptyProgram();
  register(program);
  return runProgram(program, args);
}
