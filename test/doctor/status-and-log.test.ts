import { spawn } from "node:child_process";
import fs from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { machine, PROMPT } from "../install/support.ts";
import { claudeTranscript } from "../support/claude.ts";
import { ENTRY } from "../support/world.ts";

test("status shows memories, traces, proposals and hosts", async () => {
  const { repo, home } = await machine({ files: { "memories/task/rotate.md": "# Rotate the keys\n" } });
  home.write(".codex/config.toml", "");
  await repo.mem("install", "claude");
  const talk = claudeTranscript([{ user: "Remember that the staging database is reset every Monday morning." }]);
  await repo.mem("trace", "add", home.write("talk.jsonl", talk));
  expect(await repo.json("status")).toMatchObject({
    memories: { total: 2, byType: { fact: 1, task: 1 }, openTasks: 1 },
    traces: { total: 1, waiting: 1 },
    proposals: { open: 0 },
    hosts: [
      { host: "claude", installed: ["user"], lastHook: null },
      { host: "codex", installed: [] },
    ],
  });
  await repo.mem("sleep", "run");
  await repo.hook("session-start");
  expect((await repo.mem("status")).split("\n")).toEqual([
    "Store        memories",
    "Memories     2: 1 fact, 1 task (1 open)",
    "Traces       0 waiting, of 1",
    "Proposals    1 open  (mem sleep review)",
    "Distiller    rules",
    "Claude Code  installed (user), last hook just now",
    "Codex        not installed  (mem install codex)",
    "",
  ]);
});

test("the log shows each call, with what it injected or why it did not", async () => {
  const { repo } = await machine();
  expect(await repo.json("log")).toEqual({ entries: [] });
  await repo.hook("user-prompt-submit", { prompt: PROMPT });
  await repo.run(["hook", "user-prompt-submit"], {
    input: JSON.stringify({ prompt: PROMPT }),
    env: { MEM_DRY_RUN: "1" },
  });
  await repo.run(["hook", "stop", "--host", "codex"], { input: "not json" });
  const shown = await repo.mem("log");
  expect(shown).toMatch(
    /^\d{4}-\d\d-\d\d [\d:]+ +claude +user-prompt-submit +\d+ ms +shop: injected 1.*\n +memories\/fact\/inv/,
  );
  expect(shown).toMatch(/would inject 1.*\n.*\n.*codex +stop .*error: .*JSON/);
  expect((await repo.json("log", "-n", "1", "--host", "claude")).entries).toMatchObject([{ dryRun: true }]);
});

test("--follow shows each new call once, also across a rotation", async () => {
  const { repo, home } = await machine();
  const line = (note) =>
    `${JSON.stringify({ at: new Date().toISOString(), event: "stop", host: "claude", ms: 1, note })}\n`;
  const log = home.write(".mem/hook.log", line("first"));
  const follower = spawn(process.execPath, [ENTRY, "log", "--follow", "--json"], { cwd: repo.root, env: repo.env });
  onTestFinished(() => follower.kill());
  let output = "";
  follower.stdout.on("data", (text) => {
    output += text;
  });
  const notes = () => output.match(/(?<="note":")\w+/g);
  await expect.poll(notes, { timeout: 60_000 }).toEqual(["first"]);
  fs.appendFileSync(log, line("second"));
  fs.renameSync(log, `${log}.1`);
  fs.writeFileSync(log, line("third"));
  await expect.poll(notes, { timeout: 60_000 }).toEqual(["first", "second", "third"]);
});
