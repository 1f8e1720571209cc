import { spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { onTestFinished } from "vitest";
import { shellQuote } from "../../src/util/text.ts";
import { ENTRY } from "./world.ts";

/** Runs the built CLI in a real pseudo-terminal, which `script` provides. */
export function inTerminal(folder, args, env = {}) {
  const line = `stty cols 120 rows 40; exec ${[process.execPath, ENTRY, ...args].map(shellQuote).join(" ")}`;
  const options = { cwd: folder.root, env: { ...folder.env, TERM: "xterm", SHELL: "/bin/sh", ...env } };
  const child =
    process.platform === "linux"
      ? spawn("script", ["--quiet", "--return", "--command", line, "/dev/null"], options)
      : spawn("sh", ["-c", `cat | script -q /dev/null sh -c ${shellQuote(line)}`], options);
  onTestFinished(() => child.kill());

  let raw = "";
  let answered = 0;
  let ended = false;
  child.stdout.setEncoding("utf8").on("data", (text) => {
    raw += text;
  });
  const closed = new Promise((resolve) => child.on("close", resolve)).finally(() => {
    ended = true;
  });
  const screen = () => stripVTControlCharacters(raw).replaceAll("\r", "");

  return {
    /** Waits for new text that includes `question`, then types a line. */
    async answer(question, reply) {
      while (!screen().slice(answered).includes(question)) {
        if (ended) throw new Error(`It ended without asking "${question}":\n${screen()}`);
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
      answered = screen().length;
      child.stdin.write(`${reply}\r`);
    },
    /** Gives the exit status, the text as read, and the bytes with their escape sequences. */
    finish: async () => ({ status: await closed, text: screen(), raw }),
  };
}
