import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ABOUT_ZONE, ask, shop, ZONE } from "../recall/support.ts";
import { tempFolder, tempUser } from "../support/world.ts";

async function afterOnePrompt() {
  const temporary = tempFolder();
  const repo = await shop({}, { user: tempUser({ env: { TMPDIR: temporary } }) });
  await ask(repo, ABOUT_ZONE);
  const folder = path.join(temporary, `mem-code-${process.getuid()}`);
  return { repo, folder, files: fs.readdirSync(folder).map((name) => path.join(folder, name)) };
}

const inodes = (files) => files.map((file) => fs.statSync(file).ino);

test("compiled code is kept, used again, and replaced when it is damaged", async () => {
  const { repo, files } = await afterOnePrompt();
  const before = inodes(files);
  expect(before).not.toEqual([]);
  expect([await ask(repo, ABOUT_ZONE), inodes(files)]).toEqual([[ZONE], before]);
  for (const file of files) {
    const bytes = fs.readFileSync(file);
    fs.writeFileSync(file, bytes.fill(7, bytes.length >> 2, bytes.length >> 1));
  }
  expect(await ask(repo, ABOUT_ZONE)).toEqual([ZONE]);
  expect(inodes(files)).not.toEqual(before);
});

test("a folder that others can write to is not used", async () => {
  const { repo, folder, files } = await afterOnePrompt();
  for (const file of files) fs.rmSync(file);
  fs.chmodSync(folder, 0o777);
  expect([await ask(repo, ABOUT_ZONE), fs.readdirSync(folder)]).toEqual([[ZONE], []]);
});
