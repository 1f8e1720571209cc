import { expect, test } from "vitest";
import { inTerminal } from "../support/terminal.ts";
import { tempRepo } from "../support/world.ts";
import { CHANGELOG, LINT, MIGRATE, openTitles, propose, say } from "./support.ts";

const ASK = "Your call:";

test("a reviewer edits and accepts one proposal, declines one and skips one", async () => {
  const repo = await tempRepo();
  const [edited, declined, skipped] = await propose(repo, LINT, MIGRATE, CHANGELOG);
  const editor = repo.write(
    "../editor.sh",
    'sed -e "s/^# /# Reviewed: /" -e "/^id:/d" "$1" > "$1.new" && mv "$1.new" "$1"\n',
  );
  const terminal = inTerminal(repo, ["sleep", "review"], { EDITOR: `sh ${editor}` });
  for (const reply of ["e", "a", "d", "s"]) await terminal.answer(ASK, reply);

  const { status, text, raw } = await terminal.finish();
  expect(status).toBe(0);
  expect(raw).toContain("\x1b[32m+# ");
  expect(text).toContain("1 accepted, 1 declined, 1 skipped.");
  expect(repo.read(edited.path)).toContain(`# Reviewed: ${edited.title}`);
  expect(repo.read(edited.path)).toContain(`id: ${edited.id}`);
  expect((await repo.json("sleep", "declined")).declined).toMatchObject([{ path: declined.path }]);
  expect(await openTitles(repo)).toEqual([skipped.title]);
});

test("a taste that is not the team's is kept as personal", async () => {
  const repo = await tempRepo();
  await propose(repo, MIGRATE);
  const terminal = inTerminal(repo, ["sleep", "review"]);
  await terminal.answer(ASK, "k");
  await terminal.answer("Make one?", "y");
  expect((await terminal.finish()).text).toContain("1 kept as personal.");

  expect(repo.git("log", "--all", "--format=%s")).toBe("Start");
  const recalled = await repo.hook("user-prompt-submit", { prompt: "edit the deployed migration" });
  expect(recalled).toContain("personal/memories/preference/never-edit");
  expect(await propose(repo, MIGRATE)).toEqual([]);
});

test("replay counts the past prompts that would have recalled a proposal, and flags one that fires on most", async () => {
  const repo = await tempRepo();
  const tables = ["orders", "users", "carts", "refunds", "coupons", "reviews"];
  await say(repo, ...tables.map((table) => `edit the deployed migration for ${table}`), "why is checkout slow?");
  await propose(repo, MIGRATE, CHANGELOG);

  const { proposals } = await repo.json("sleep", "review");
  const replayOf = (word) => proposals.find(({ title }) => title.includes(word)).replay;
  expect(replayOf("migration")).toMatchObject({ recalled: 7, prompts: 9, tooBroad: true });
  expect(replayOf("changelog")).toMatchObject({ recalled: 1, tooBroad: false });
  expect(await repo.mem("sleep", "review")).toMatch(
    /would have been recalled on 7 of your last 9 prompts[\s\S]*deployed migration for/,
  );
});
