import { expect, test } from "vitest";
import { folderAt, tempRepo, tempUser } from "../support/world.ts";

test("a personal value wins over the team's, and each says where it came from", async () => {
  const repo = await tempRepo();
  const limit = async () => (await repo.json("config", "list")).settings.find(({ key }) => key === "recall.limit");
  expect(await limit()).toMatchObject({ value: 3, origin: "default", file: null });
  await repo.mem("config", "set", "--team", "recall.limit", "5");
  expect(JSON.parse(repo.read("memories/mem.json"))).toEqual({ version: 1, "recall.limit": 5 });
  await repo.mem("config", "set", "recall.limit", "1");
  expect(await limit()).toMatchObject({ value: 1, origin: "personal" });
  await repo.mem("config", "unset", "recall.limit");
  expect(await repo.mem("config", "list")).toMatch(/recall\.limit +team +5\n/);
  expect(await repo.mem("config", "get", "recall.limit")).toBe("5\n");
});

test.each([
  ["get recal.limit", "Did you mean recall.limit?"],
  ["set recall.limit many", "must be a whole number"],
  ["set sleep.distiller gpt", "list of rules, claude"],
  ["set --team sleep.distiller claude", "without --team"],
])("config %s names the fix and changes nothing", async (line, fix) => {
  const repo = await tempRepo();
  expect(await repo.run(["config", ...line.split(" ")])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(fix),
  });
  expect([repo.git("status", "--porcelain"), repo.exists(`${repo.env.MEM_HOME}/config.json`)]).toEqual(["", false]);
});

test("an unknown key in a file is warned of, and can be removed", async () => {
  const repo = await tempRepo({ files: { "memories/mem.json": '\uFEFF{"version":1,\r\n"colour":"red"}' } });
  expect((await repo.run(["config", "list"])).stderr).toContain('"colour" is not a setting');
  await repo.mem("config", "unset", "--team", "colour");
  expect((await repo.run(["config", "list"])).stderr).toBe("");
});

test("a file from a newer release is refused unchanged", async () => {
  const repo = await tempRepo({ files: { "memories/mem.json": '{"version":2}' } });
  expect((await repo.run(["config", "set", "--team", "recall.limit", "5"])).stderr).toContain("Upgrade mem");
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("personal settings need no repository", async () => {
  const user = tempUser();
  const home = folderAt(user, user.home);
  await home.mem("config", "set", "sleep.distiller", "claude, rules");
  expect((await home.json("config", "get", "sleep.distiller")).value).toEqual(["claude", "rules"]);
});
