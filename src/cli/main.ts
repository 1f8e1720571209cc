import { createProgram } from "./program.ts";
import { ownWords, runProgram } from "./run.ts";

export async function runCli(args: string[]): Promise<void> {
  await runProgram(await createProgram(ownWords(args)[0]), args);
}
