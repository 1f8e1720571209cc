import fs from "node:fs";
import { expect, test } from "vitest";
import { PROJECT } from "../support/world.ts";
import { machine, snapshot } from "./support.ts";

async function sabotaged() {
  const { repo, home } = await machine();
  home.write(".gemini/settings.json", '{ "hooks": {} } // mine\n');
  const env = { NODE_OPTIONS: `--require "${PROJECT}/test/faults/fail-at.cjs"`, FAIL_MARK: home.at(".mem/struck") };
  const failing = (args, FAIL_WITH, at) => repo.run(args, { env: { ...env, FAIL_WITH, FAIL_AT: String(at) } });
  const before = snapshot(repo.base);
  await repo.mem("install", "gemini");
  const after = snapshot(repo.base);
  await repo.mem("uninstall");
  const expectWhole = () => {
    for (const [file, content] of Object.entries(snapshot(repo.base))) {
      if (!file.endsWith(".tmp")) expect([before[file], after[file]]).toContain(content);
    }
  };
  return { repo, home, failing, before, after, expectWhole };
}

test("install and uninstall survive a kill at each write, and a rerun finishes them", async () => {
  const { repo, failing, before, after, expectWhole } = await sabotaged();
  let kills = 0;
  for (let at = 1, wasKilled = true; wasKilled; at++) {
    wasKilled = false;
    for (const [command, finished] of Object.entries({ install: after, uninstall: before })) {
      const { signal } = await failing([command, "gemini"], "kill", at);
      expectWhole();
      if (signal) {
        await repo.mem(command, "gemini");
        wasKilled = true;
        kills++;
      }
      expect(snapshot(repo.base)).toEqual(finished);
    }
  }
  expect(kills).toBeGreaterThan(12);
});

test("a full disk is named, and loses nothing", async () => {
  const { repo, failing, before, expectWhole } = await sabotaged();
  const { status, stderr } = await failing(["install", "gemini"], "ENOSPC", 5);
  expect([status, stderr]).toEqual([1, expect.stringContaining("The disk is full")]);
  expectWhole();
  await repo.mem("uninstall");
  expect(snapshot(repo.base)).toEqual(before);
});

// Root may write anywhere.
test.skipIf(process.getuid?.() === 0)("a read-only file stops the install before any write", async () => {
  const { repo, home } = await machine();
  fs.chmodSync(home.write(".gemini/GEMINI.md", "Managed elsewhere\n"), 0o444);
  const before = snapshot(repo.base);
  expect((await repo.run(["install", "all"])).stderr).toContain("Permission was denied");
  expect(snapshot(repo.base)).toEqual(before);
});
