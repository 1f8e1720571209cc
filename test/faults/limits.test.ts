// One step past each limit in docs/limits.md that no other test passes.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { MEMORY, PROMPT } from "../install/support.ts";
import { ENTRY, run, tempRepo } from "../support/world.ts";

const MB = 1024 * 1024;
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const failure = async (repo, ...args) => JSON.parse((await repo.run([...args, "--json"])).stdout).error.message;

test("a memory of 1 MB is read, and a larger one is named and hides no other", async () => {
  const files = { "memories/full.md": MEMORY.padEnd(MB, " "), "memories/over.md": MEMORY.padEnd(MB + 1, " ") };
  const repo = await tempRepo({ files });
  const { stdout, stderr } = await repo.run(["search", "invoice", "--json"]);
  expect(JSON.parse(stdout).results.map(({ path }) => path)).toEqual(["memories/full.md"]);
  expect(stderr).toContain("memories/over.md:1: is over 1 MB");
});

test("input without an end is refused", async () => {
  const repo = await tempRepo();
  const endless = ["-c", 'yes | "$0" "$1" add', process.execPath, ENTRY];
  expect((await run("sh", endless, { cwd: repo.root, env: repo.env })).stderr).toContain("1 MB at most");
  execFileSync("mkfifo", [repo.at("pipe")]);
  for (const command of [["import"], ["trace", "add"]]) {
    for (const file of ["/dev/zero", "pipe"])
      expect(await failure(repo, ...command, file)).toContain("device or a pipe");
  }
});

test("notes, an export and settings past their size or depth are refused", async () => {
  const repo = await tempRepo();
  const sized = (file, bytes) => {
    fs.truncateSync(repo.write(file, ""), bytes);
    return file;
  };
  expect(await failure(repo, "import", sized("notes.md", MB + 1))).toContain("over 1 MB");
  expect(await failure(repo, "import", sized("mem0.json", 64 * MB + 1))).toContain("over 64 MB");
  const deep = repo.write("deep.json", `[{"memory": "Uses pnpm", "metadata": ${nested(50_000)}}]`);
  expect(await failure(repo, "import", deep)).toContain("not a mem0 export");
  sized("memories/mem.json", MB + 1);
  expect(await failure(repo, "list")).toContain("over 1 MB");
});

test("a payload full of braces is read, and one nested too deeply is logged", async () => {
  const repo = await tempRepo({ files: { "memories/invoices.md": MEMORY } });
  expect(await repo.hook("user-prompt-submit", { prompt: PROMPT, pasted: "}".repeat(8 * MB) })).toContain("Invoices");
  const input = `{"prompt": "${PROMPT}", "pasted": ${nested(50_000)}}`;
  expect(await repo.run(["hook", "user-prompt-submit"], { input })).toMatchObject({ status: 0, stdout: "" });
  expect(await repo.mem("log")).toContain("nested too deeply");
});
