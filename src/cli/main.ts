import { CommanderError } from "commander";
import { describeError, errorCode, type Failure } from "../util/errors.ts";
import { dim, note, printJson, red } from "./output.ts";
import { createProgram } from "./program.ts";

/** The words before `--`, without `--repo` and its value. */
function ownWords(args: string[]): string[] {
  const words = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  return words.filter((word, i) => !word.startsWith("--repo") && words[i - 1] !== "--repo");
}

function usageFailure(error: CommanderError, words: string[]): Failure {
  const [cause = "", suggestion] = error.message.replace(/^error: /, "").split("\n");
  const command = error.code === "commander.unknownCommand" && cause.includes(`'${words[0]}'`) ? [] : words.slice(0, 1);
  const help = ["mem", ...command.filter((word) => !word.startsWith("-")), "--help"].join(" ");
  return { code: "usage", message: cause, hint: suggestion?.replace(/^\(|\)$/g, "") ?? `See: ${help}` };
}

export async function runCli(args: string[]): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    // A reader such as `head` has closed the pipe. The command still finishes, so that no write is left half done.
    stream.on("error", (error) => {
      if (errorCode(error) !== "EPIPE") process.exitCode = 1;
    });
  }
  const words = ownWords(args);
  try {
    await (await createProgram(words[0])).parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError && (error.exitCode === 0 || error.code === "commander.help")) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    const failure = error instanceof CommanderError ? usageFailure(error, words) : describeError(error);
    if (process.env.MEM_DEBUG && error instanceof Error) note(error.stack ?? "");
    if (words.includes("--json")) printJson({ error: failure });
    else note(`${red("error:")} ${failure.message}\n${dim("hint:")} ${failure.hint}`);
    process.exitCode = failure.code === "usage" ? 2 : 1;
  }
}
