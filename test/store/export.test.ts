import fs from "node:fs";
import { expect, test } from "vitest";
import { tempRepo } from "../support/world.ts";

const files = {
  "AGENTS.md": "# Ours\r\n\r\nDeploys go out on Tuesdays.\r\n",
  "memories/preference/pnpm.md": "---\npinned: true\n---\n# Use pnpm\n\nNever npm.\n<!-- mem-export:end -->\n",
  "memories/fact/ports.md": "---\nsupersedes: [old-ports]\n---\n# Ports start at 4100\n",
  "memories/fact/old-ports.md": "---\npinned: true\n---\n# STALE ports\n",
  "memories/fact/freeze.md": "---\nexpires: 2020-01-01\n---\n# STALE freeze\n",
  "memories/task/finished.md": "---\ndone: true\n---\n# STALE task\n",
};

test("export keeps one block of current memories, and leaves the rest of the file alone", async () => {
  const repo = await tempRepo({ files });
  expect(await repo.mem("export")).toBe("Wrote AGENTS.md: 1 pinned memory, 1 in the index\n");
  const written = repo.read("AGENTS.md");
  expect(written.startsWith(files["AGENTS.md"])).toBe(true);
  expect(written).toMatch(/Never npm\..*- Ports start at 4100 \(`memories\/fact\/ports.md`\)/s);
  expect(written).not.toMatch(/STALE|[^\r]\n/);
  expect(written.split("<!-- mem-export:end -->")).toHaveLength(2);
  expect(await repo.json("export")).toMatchObject({ changed: false });

  await repo.mem("forget", "pnpm");
  await repo.mem("export");
  expect(repo.read("AGENTS.md")).not.toContain("Never npm");
  const { proposals } = await repo.json("import", "--dry-run");
  expect(proposals.map(({ text }) => text)).toEqual(["Deploys go out on Tuesdays."]);
});

test("personal memories never go into a project's file", async () => {
  const repo = await tempRepo({ files });
  await repo.mem("init", "--personal", "--yes", "--hosts", "none");
  await repo.mem("add", "--personal", "--pin", "I like PRIVATE jokes");
  await repo.mem("export");
  expect((await repo.run(["export", "--personal", "--output", "AGENTS.md"])).status).toBe(1);
  expect(repo.read("AGENTS.md")).not.toContain("PRIVATE");
  const bare = await tempRepo({ user: repo.user, name: "blog", store: false });
  expect([(await bare.run(["export"])).status, bare.exists("AGENTS.md")]).toEqual([1, false]);

  await repo.mem("export", "--personal", "--output", `${repo.home}/.codex/AGENTS.md`);
  expect(repo.read(`${repo.home}/.codex/AGENTS.md`)).toContain("PRIVATE");
});

test("a cloned link cannot make export write outside the repository", async () => {
  const repo = await tempRepo();
  fs.symlinkSync(repo.write("../profile", "mine\n"), repo.at("AGENTS.md"));
  expect([(await repo.run(["export"])).status, repo.read("../profile")]).toEqual([1, "mine\n"]);
});

test("a large store's index stays small, and says what it left out", async () => {
  const repo = await tempRepo();
  for (let i = 0; i < 600; i++) repo.write(`memories/fact/note-${i}.md`, `# The fact with the number ${i}\n`);
  const { indexed, omitted } = await repo.json("export");
  expect(indexed + omitted).toBe(600);
  expect(repo.read("AGENTS.md")).toContain(`Not listed: ${omitted} older memories`);
  expect(repo.read("AGENTS.md").length).toBeLessThan(16_000);
});
