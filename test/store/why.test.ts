import { expect, test } from "vitest";
import { claudeTranscript } from "../support/claude.ts";
import { tempRepo } from "../support/world.ts";

const PROSE = "Installs go through one tool.\nThe lockfile is checked in.\nThe build server caches it.\n";
const commitAs = (repo, name, message) => {
  repo.git("add", "--all");
  repo.git("commit", "--quiet", `--author=${name} <${name}@example.com>`, "--message", message);
};

test("why tells who said it, the conversation, the commits and the recalls", async () => {
  const repo = await tempRepo();
  const steps = [
    { user: "add the date library" },
    { assistant: "I ran npm install date-fns." },
    { user: "From now on always use pnpm for installing packages in this repository, never npm." },
    { assistant: "Understood, switching over." },
  ];
  await repo.mem("trace", "add", repo.write("../chat.jsonl", claudeTranscript(steps)));
  const [{ path }] = (await repo.json("sleep", "run")).proposals;
  await repo.mem("sleep", "merge", "--yes");
  repo.git("mv", path, "memories/pnpm.md");
  commitAs(repo, "Ana", "Shorten the name");
  expect(
    await repo.hook("user-prompt-submit", { session_id: "s1", prompt: "should installing packages use pnpm or npm?" }),
  ).toContain("pnpm");

  const story = await repo.json("why", "pnpm");
  expect(story.evidence[0]).toMatchObject({ speaker: "User", host: "Claude Code", date: "2026-11-03" });
  expect(story.evidence[0].conversation.map(({ quoted }) => quoted)).toEqual([false, false, true, false]);
  expect(story.history.map(({ author, change }) => `${author} ${change}`)).toEqual(["Dev added", "Ana renamed"]);
  expect(await repo.mem("why", "pnpm")).toMatch(/I ran npm install.*Shorten the name.*1 time on this machine/s);

  const elsewhere = await repo.run(["why", "pnpm"], { env: { MEM_HOME: repo.at("../other-home") } });
  expect(elsewhere.stdout).toMatch(/always use pnpm.*not on this machine.*Never on this machine/s);
});

test("a correction names what it replaced, and does not inherit its history", async () => {
  const repo = await tempRepo({ files: { "memories/yarn.md": `---\nid: aaaa2222\n---\n# Use yarn\n\n${PROSE}` } });
  repo.git("rm", "--quiet", "memories/yarn.md");
  repo.write("memories/pnpm.md", `---\nid: bbbb3333\nsupersedes: [aaaa2222]\n---\n# Use pnpm\n\n${PROSE}`);
  commitAs(repo, "Ana", "Move to pnpm");
  const { history, replaces } = await repo.json("why", "pnpm");
  expect(history).toMatchObject([{ author: "Ana", change: "added" }]);
  expect(replaces).toMatchObject([{ title: "Use yarn", path: "memories/yarn.md", removedIn: history[0].commit }]);
});

test("a memory that was written by hand and never committed says so", async () => {
  const repo = await tempRepo();
  await repo.mem("add", "Ports start at 4100");
  expect(await repo.mem("why", "ports")).toMatch(/No quote is recorded.*It is not committed yet/s);
});
