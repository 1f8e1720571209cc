import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { claudeTranscript } from "../support/claude.ts";
import { PROJECT, tempRepo } from "../support/world.ts";
import { allTextUnder, allTurns, brief, filesUnder, sample } from "./support.ts";

const STEPS = [
  { user: "Why are the \x1b]0;title\x07monthly reports wrong?" },
  { run: "npm test", output: "report test failed", failed: true },
  { assistant: "The months were cut in UTC, not in the tenant's time zone." },
];

async function withTrace(steps = STEPS) {
  const repo = await tempRepo();
  const file = repo.write("../saved/one.jsonl", claudeTranscript(steps, { session: "one", day: "2020-01-02" }));
  const [trace] = (await repo.json("trace", "add", file)).traces;
  return { repo, file, trace };
}

test("add, list, show and search", async () => {
  const { repo, file, trace } = await withTrace();
  expect(await repo.mem("trace", "add", file)).toContain("Nothing new");
  expect(await repo.mem("trace", "list")).toBe(
    `${trace.id}  2020-01-02  Claude Code  3 turns  unslept  Why are the monthly reports wrong?\n`,
  );
  expect(await repo.mem("trace", "show", trace.id.slice(0, 4))).toContain(
    "#2 Bash failed: npm test\n    report test failed",
  );
  expect((await repo.json("trace", "search", "tenants", "zones")).results).toMatchObject([
    { trace: trace.id, turn: 3 },
  ]);
  expect((await repo.json("trace", "search", "report")).results.map(({ role }) => role)).toEqual(["user", "tool"]);
  expect(await repo.mem("trace", "search", "kubernetes")).toContain("No trace mentions");
  expect(await repo.run(["trace", "show", "nope"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("mem trace list"),
  });
});

test("a folder is searched for transcripts, without subagents' files", async () => {
  const { traces } = await (await tempRepo()).json("trace", "add", sample("."));
  expect(traces.filter(({ host }) => host !== "opencode").map(({ host }) => host)).toEqual([
    "claude",
    "claude",
    "codex",
    "gemini",
  ]);
});

test.each([
  ["notes.md", "# Notes\n", "is not a transcript"],
  ["package.json", '{\n  "name": "shop"\n}\n', "is not a transcript"],
  ["empty.jsonl", "", "is not a transcript"],
  ["cut.json", '{\n  "sessionId": "a", "messages": [', "is not complete JSON"],
  ["meta.jsonl", '{"type":"session_meta","payload":{"id":"a"}}\n', "no turn"],
  ["missing.jsonl", undefined, "no such file"],
])("adding %s fails with a cause and a next step", async (name, content, cause) => {
  const repo = await tempRepo();
  if (content !== undefined) repo.write(name, content);
  const { status, stderr } = await repo.run(["trace", "add", name]);
  expect(status).toBe(1);
  expect(stderr).toMatch(new RegExp(`^error: .*${cause}.*\nhint: .*\n$`));
});

test("a bad file, and a line over the limit, do not stop the rest", async () => {
  const repo = await tempRepo();
  const long = repo.write("../long.jsonl", `{"a":"${"x".repeat(33 * 2 ** 20)}"}\n${claudeTranscript(STEPS)}`);
  const { status, stdout, stderr } = await repo.run(["trace", "add", "memories/mem.json", long]);
  expect({ status, stdout }).toMatchObject({ status: 0, stdout: expect.stringContaining("Added 3 turns") });
  expect(stderr).toMatch(/mem.json is not a transcript.*\n.*skipped 1 line .*32 MB/);
});

test("forget leaves no word of the conversation, and only naming its file brings it back", async () => {
  const { repo, file, trace } = await withTrace();
  repo.write(path.join(trace.file, "../../../replies", trace.id, "reply.json"), "tenant");
  await repo.mem("trace", "forget", trace.id);
  expect(allTextUnder(repo.env.MEM_HOME)).not.toContain("tenant");
  expect((await repo.run(["trace", "add", path.dirname(file)])).status).toBe(1);
  expect(await repo.json("trace", "add", file)).toMatchObject({ turns: 3 });
});

test("a prefix that fits one trace's id and another's session forgets neither", async () => {
  const { repo, trace } = await withTrace();
  await repo.mem("trace", "add", repo.write("../two.jsonl", claudeTranscript(STEPS, { session: `${trace.id}-two` })));
  const { status, stderr } = await repo.run(["trace", "forget", trace.id.slice(0, 4)]);
  expect({ status, stderr }).toMatchObject({ status: 1, stderr: expect.stringContaining("fits 2 traces") });
  expect((await repo.json("trace", "list")).traces).toHaveLength(2);
});

test("prune keeps what is recent or unslept", async () => {
  const { repo, trace } = await withTrace();
  expect(await repo.json("trace", "prune")).toMatchObject({ pruned: [], unslept: [trace.id] });
  await repo.mem("sleep", "run");
  expect(await repo.json("trace", "prune", "--days", "90000")).toMatchObject({ pruned: [] });
  expect(await repo.json("trace", "prune", "--dry-run")).toMatchObject({ pruned: [trace.id] });
  expect(await repo.json("trace", "prune")).toMatchObject({ pruned: [trace.id] });
  expect(await allTurns(repo)).toEqual([]);
});

test("a trace of format 1 opens, and a newer one is refused unchanged", async () => {
  const { repo, file, trace } = await withTrace();
  const folder = path.dirname(trace.file);
  fs.cpSync(path.join(PROJECT, "test/fixtures/trace-v1"), folder, { recursive: true });
  expect(brief(await allTurns(repo))).toEqual(["user: Fix the build", "failed: make"]);
  expect((await repo.json("trace", "list")).traces).toMatchObject([{ slept: 1, ended: true }]);

  for (const name of filesUnder(folder)) repo.write(name, repo.read(name).replace(/"version": ?1/, '"version":2'));
  const before = allTextUnder(folder);
  for (const args of [["add", file], ["list"], ["prune"]]) {
    expect(JSON.parse((await repo.run(["trace", ...args, "--json"])).stdout).error.code).toBe("newer-format");
  }
  expect(allTextUnder(folder)).toBe(before);
});

test("a trace whose files were damaged is made again from its transcript", async () => {
  const { repo, file, trace } = await withTrace();
  for (const name of ["trace.json", "turns.jsonl"]) {
    fs.truncateSync(path.join(trace.file, "..", name), 20);
    await repo.mem("trace", "add", file);
    expect(await allTurns(repo)).toHaveLength(3);
  }
});
