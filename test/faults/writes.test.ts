// Kills, full disks and read-only folders, for the commands whose own tests have none.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { tryLock } from "../../src/util/lock.ts";
import { MEMORY, PROMPT } from "../install/support.ts";
import { LINT, MIGRATE, propose, say } from "../sleep/support.ts";
import { claudeTranscript } from "../support/claude.ts";
import { ENTRY, tempFolder, tempRepo } from "../support/world.ts";
import { filesUnder } from "../trace/support.ts";
import { failAtEveryWrite } from "./support.ts";

const INVOICES = "memories/fact/invoices.md";
const shop = () => tempRepo({ files: { [INVOICES]: MEMORY } });
const changes = (repo) => repo.git("status", "--porcelain", "--untracked-files=all").split("\n").filter(Boolean);
const leftovers = (repo) => filesUnder(repo.base).filter((file) => file.endsWith(".tmp"));

describe.each(["kill", "ENOSPC"])("after a %s at any write", (fault) => {
  test.each([
    ["add", ["Backups are weekly"], "?? memories/fact/backups-are-weekly.md"],
    ["pin", ["invoices"], ` M ${INVOICES}`],
    ["config", ["set", "--team", "recall.limit", "5"], " M memories/mem.json"],
  ])("of mem %s, git sees nothing, and a rerun makes the change", async (command, args, change) => {
    const repo = await shop();
    await repo.mem("status");
    fs.mkdirSync(repo.env.MEM_HOME, { recursive: true });
    await failAtEveryWrite(repo, [command, ...args], fault, async ({ status }) => {
      expect([status === 0, changes(repo)]).toEqual([false, []]);
      await repo.mem(command, ...args);
      expect([changes(repo), leftovers(repo)]).toEqual([[change], []]);
    });
  });

  test("of mem forget, a memory that git does not have is still there", async () => {
    const repo = await shop();
    const { path } = await repo.json("add", "Backups are weekly");
    await failAtEveryWrite(repo, ["forget", path], fault, () => expect(repo.read(path)).toContain("weekly"));
  });

  test("of an index build, the next search and the next prompt find the memory", async () => {
    const repo = await shop();
    fs.mkdirSync(repo.env.MEM_HOME);
    await failAtEveryWrite(repo, ["search", "invoice"], fault, async ({ stdout }) => {
      if (fault === "ENOSPC") expect(stdout).toContain(INVOICES);
      expect(await repo.mem("search", "invoice")).toContain(INVOICES);
      expect(await repo.hook("user-prompt-submit", { prompt: PROMPT })).toContain(INVOICES);
      expect(leftovers(repo)).toEqual([]);
    });
  });
});

test("a lock that a killed run left is free for a run with the same process id", () => {
  const folder = tempFolder();
  fs.writeFileSync(`${folder}/${process.pid}-${Math.floor(performance.timeOrigin) - 1}-0`, "");
  expect(tryLock(folder)).toBeDefined();
  expect(tryLock(folder)).toBeUndefined();
});

// Root may write anywhere, so it runs the CLI as nobody.
const NOBODY = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
const canRun = spawnSync(process.execPath, [ENTRY, "--version"], NOBODY).status === 0;

/** Runs `work` with a way to call the CLI for which `folder` is read-only. */
async function whileReadOnly(repo, folder, work) {
  repo.git("config", "--global", "safe.directory", "*");
  if (NOBODY.uid) execFileSync("chown", ["-R", `${NOBODY.uid}:${NOBODY.gid}`, repo.base]);
  execFileSync("chmod", ["-R", "a-w", repo.at(folder)]);
  try {
    await work((args, input) => repo.run(args, { ...NOBODY, input: JSON.stringify(input) }));
  } finally {
    execFileSync("chmod", ["-R", "u+w", repo.at(folder)]);
  }
}

test.skipIf(!canRun).each([
  ["../home/.mem", ["sleep run", "sleep merge --yes", "install gemini --scope user"]],
  [".git", ["sleep run", "sleep merge --yes"]],
  ["memories", ["sleep merge --yes", "pin invoices", "add Backups", "forget invoices"]],
])("while %s is read-only, reading works, writing says why not, and nothing is lost", async (folder, refused) => {
  const repo = await shop();
  await propose(repo, LINT);
  await say(repo, MIGRATE);
  const transcript_path = repo.write("../s1.jsonl", claudeTranscript([{ user: "Hello" }], { cwd: repo.root }));
  await whileReadOnly(repo, folder, async (mem) => {
    for (const command of [
      "search invoice",
      "list",
      "show invoices",
      "why invoices",
      "status",
      "check",
      "sleep status",
    ]) {
      expect([command, await mem(command.split(" "))]).toMatchObject([command, { status: 0 }]);
    }
    const recalled = await mem(["hook", "user-prompt-submit"], { session_id: "s1", prompt: PROMPT });
    expect(recalled.stdout).toContain(INVOICES);
    expect(await mem(["hook", "stop"], { transcript_path })).toMatchObject({ status: 0, stdout: "", stderr: "" });
    for (const command of refused) {
      const stderr = expect.stringMatching(/^error: .*permission.*\nhint: .*\n$/i);
      expect.soft([command, await mem(command.split(" "))]).toMatchObject([command, { status: 1, stderr }]);
    }
    expect(changes(repo)).toEqual([]);
    if (folder === ".git") expect(await mem(["pin", "invoices"])).toMatchObject({ status: 0 });
  });
  await repo.mem("sleep", "run");
  await repo.mem("sleep", "merge", "--yes");
  expect((await repo.json("list")).memories).toHaveLength(3);
  expect([leftovers(repo), repo.git("fsck", "--strict", "--no-dangling")]).toEqual([[], ""]);
});

test.skipIf(!canRun)("a merge that cannot write one of its files writes none", async () => {
  const repo = await shop();
  await repo.mem("add", "--propose", "--type", "decision", "Refunds go through the queue");
  await repo.mem("add", "--propose", "--type", "fact", "Backups are weekly");
  await whileReadOnly(repo, "memories/fact", async (mem) => {
    expect((await mem(["sleep", "merge", "--yes"])).stderr).toContain("Permission was denied");
  });
  expect(changes(repo)).toEqual([]);
});

test.skipIf(!canRun)("a folder that cannot be listed is reported, and hides no other memory", async () => {
  const repo = await shop();
  const closed = repo.at("memories/closed");
  repo.write("memories/closed/quokka.md", "# Quokkas nest in the attic\n");
  repo.write("memories/fact/wombat.md", "# Wombats dig under the shed\n");
  await whileReadOnly(repo, "memories", async (mem) => {
    fs.chmodSync(closed, 0);
    for (const command of [["search", "wombats"], ["list"]]) {
      const { status, stdout, stderr } = await mem(command);
      expect([status, stdout]).toEqual([0, expect.stringContaining("Wombats")]);
      expect(stderr).toMatch(/memories\/closed.*permission/i);
    }
    expect((await mem(["hook", "user-prompt-submit"], { prompt: "do wombats dig?" })).stdout).toContain("wombat.md");
    fs.chmodSync(closed, 0o755);
    expect(await mem(["search", "quokkas"])).toMatchObject({ stdout: expect.stringContaining("attic"), stderr: "" });
  });
});
