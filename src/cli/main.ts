import { CommanderError } from "commander";
import { describeError, errorCode } from "../util/errors.ts";
import { dim, note, printJson, red } from "./output.ts";
import { createProgram } from "./program.ts";
import { usageFailure } from "./usage.ts";

/** The words before `--`, without `--repo` and its value. */
function ownWords(args: string[]): string[] {
  const words = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  return words.filter((word, i) => !word.startsWith("--repo") && words[i - 1] !== "--repo");
}

export async function runCli(args: string[]): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    // A reader such as `head` has closed the pipe. The command still finishes, so that no write is left half done.
    stream.on("error", (error) => {
      if (errorCode(error) !== "EPIPE") process.exitCode = 1;
    });
  }
  const words = ownWords(args);
  const program = await createProgram(words[0]);
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError && (error.exitCode === 0 || error.code === "commander.help")) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    const failure = error instanceof CommanderError ? usageFailure(error, program, words) : describeError(error);
    if (process.env.MEM_DEBUG && error instanceof Error) note(error.stack ?? "");
    if (words.includes("--json")) printJson({ error: failure });
    else note(`${red("error:")} ${failure.message}\n${dim("hint:")} ${failure.hint}`);
    process.exitCode = failure.code === "usage" ? 2 : 1;
  }
}
