import { expect, test } from "vitest";
import { inTerminal } from "../support/terminal.ts";
import { configure, converse, LESSONS, titles } from "./conversation.ts";
import { BRANCH, repoOnForge } from "./support.ts";

async function afterAConversation(kind) {
  const world = await repoOnForge(kind);
  Object.assign(world.repo.env, world.login);
  configure(world.repo, world.hosts);
  await converse(world.repo, LESSONS.pnpm);
  return world;
}

test.each(["github", "gitlab"])("on %s, a rerun finishes a failed run, and closing is a no", async (kind) => {
  const { repo, forge, remoteTip } = await afterAConversation(kind);
  forge.intercept = (request, usual) => (request.method === "POST" ? forge.forbidden : usual(request));
  const failed = await repo.run(["sleep", "run", "--pr"]);
  expect(failed).toMatchObject({ status: 1, stderr: expect.stringContaining("write access to pull requests") });
  const tip = repo.git("rev-parse", BRANCH);

  forge.intercept = undefined;
  expect(await repo.mem("sleep", "run", "--pr")).toContain(`${forge.origin}/${forge.project}/pull/1`);
  expect([repo.git("rev-parse", BRANCH), remoteTip()]).toEqual([tip, tip]);

  forge.pulls[0].state = "closed";
  await converse(repo, LESSONS.pnpm);
  expect((await repo.json("sleep", "run", "--pr")).proposals).toEqual([]);
  expect(titles((await repo.json("sleep", "declined")).declined)).toEqual([LESSONS.pnpm.title]);
  expect(forge.pulls).toHaveLength(1);
});

test("on a terminal the quotes are shown first, and a no keeps them private", async () => {
  const { repo, forge, remoteTip } = await afterAConversation("github");
  const terminal = inTerminal(repo, ["sleep", "run", "--pr"]);
  await terminal.answer("Push 1 proposal?", "n");
  expect((await terminal.finish()).text).toContain(LESSONS.pnpm.quotes[0]);
  expect([remoteTip(), forge.pulls]).toEqual([undefined, []]);
});

test("reopening a pull request takes its refusals back, and closing it again is a no again", async () => {
  const { repo, forge } = await afterAConversation("github");
  await repo.mem("sleep", "run", "--pr");
  for (const state of ["closed", "open", "closed"]) {
    forge.pulls[0].state = state;
    expect((await repo.json("sleep", "run")).open).toBe(state === "open" ? 1 : 0);
    expect((await repo.json("sleep", "declined")).declined).toHaveLength(state === "open" ? 0 : 1);
  }
});
