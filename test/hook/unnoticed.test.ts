import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { ABOUT_ZONE, ask, logOf, shop, ZONE } from "../recall/support.ts";
import { claudeTranscript } from "../support/claude.ts";
import { ENTRY, tempRepo } from "../support/world.ts";

const PROMPT = ["hook", "user-prompt-submit", "--host", "claude"];
const SILENCE = { status: 0, signal: null, stdout: "", stderr: "" };
const PAYLOAD = JSON.stringify({ prompt: ABOUT_ZONE, session_id: "s" });

function start(repo) {
  const child = spawn(process.execPath, [ENTRY, ...PROMPT], { cwd: repo.root, env: repo.env });
  onTestFinished(() => child.kill());
  return child;
}

test("bad input gives silence, status 0 and a cause in the log", async () => {
  const repo = await shop();
  const cases = [
    [PROMPT, "", /not a JSON object/],
    [PROMPT, '{"prompt": "half', /not a JSON object/],
    [PROMPT, '{"prompt": 7}', /no prompt/],
    [PROMPT, JSON.stringify({ prompt: "a".repeat(33 * 2 ** 20) }), /over 32 MB/],
    [PROMPT, JSON.stringify({ prompt: ABOUT_ZONE, cwd: repo.base }), /no store here/],
    [["hook"], PAYLOAD, /unknown event or host/],
    [["hook", "stop", "--host", "emacs"], PAYLOAD, /unknown event or host/],
  ];
  for (const [args, input, cause] of cases) {
    expect(await repo.run(args, { input })).toEqual(SILENCE);
    expect(JSON.stringify(logOf(repo).at(-1))).toMatch(cause);
  }
  repo.write("memories/mem.json", '{ "version": 99 }');
  expect(await repo.run(PROMPT, { input: PAYLOAD })).toEqual(SILENCE);
  expect(logOf(repo).at(-1).error).toMatch(/format version 99/);
});

test("a payload is read in pieces, with a byte-order mark, and from a pipe that is never closed", async () => {
  const child = start(await shop());
  const bytes = Buffer.from(`\ufeff${JSON.stringify({ note: { a: "é" }, prompt: ABOUT_ZONE })}\n`);
  const cut = bytes.indexOf("}") + 1;
  child.stdin.write(bytes.subarray(0, cut));
  setTimeout(() => child.stdin.write(bytes.subarray(cut)), 200);
  const [[output], [status]] = await Promise.all([once(child.stdout, "data"), once(child, "exit")]);
  expect([status, String(output).includes(ZONE)]).toEqual([0, true]);
});

test("a host that sends nothing, or stops listening, is not kept waiting or told of an error", async () => {
  const repo = await shop();
  expect(await once(start(repo), "exit")).toEqual([0, null]);
  expect(logOf(repo).at(-1).error).toMatch(/did not arrive/);
  const deaf = start(repo);
  deaf.stdout.destroy();
  deaf.stdin.end(PAYLOAD);
  expect(await once(deaf, "exit")).toEqual([0, null]);
  expect(logOf(repo).at(-1).error).toMatch(/EPIPE/);
});

test("without cwd, CLAUDE_PROJECT_DIR names the repository", async () => {
  const repo = await shop();
  const { stdout } = await repo.run(PROMPT, { input: PAYLOAD, cwd: repo.base, env: { CLAUDE_PROJECT_DIR: repo.root } });
  expect(stdout).toContain(ZONE);
});

test("the log says why nothing was injected, without the user's words", async () => {
  const repo = await shop();
  await ask(repo, "is the aubergine casserole recipe ready for Monday?");
  const [entry] = logOf(repo);
  expect(entry.note).toMatch(/staging\.md, has evidence \d\.\d of the 3\.5 needed/);
  expect(JSON.stringify(entry)).not.toMatch(/aubergine|monday/i);
});

test("MEM_DRY_RUN logs what it would inject, and does not count it as said", async () => {
  const repo = await shop();
  expect(await repo.run(PROMPT, { input: PAYLOAD, env: { MEM_DRY_RUN: "1" } })).toEqual(SILENCE);
  expect(logOf(repo)).toMatchObject([{ dryRun: true, injected: [ZONE] }]);
  expect(await ask(repo, ABOUT_ZONE, { session_id: "s" })).toEqual([ZONE]);
});

test("MEM_DISTILLING leaves no mark at all", async () => {
  const repo = await shop();
  expect(await repo.run(PROMPT, { input: PAYLOAD, env: { MEM_DISTILLING: "1" } })).toEqual(SILENCE);
  expect(fs.existsSync(repo.env.MEM_HOME)).toBe(false);
});

test("MEM_DISABLE turns hooks off, and the session stays uncaptured afterwards", async () => {
  const repo = await tempRepo({ files: { "memories/a.md": "---\npinned: always\n---\nBe brief." } });
  expect(await repo.run(PROMPT, { input: PAYLOAD, env: { MEM_DISABLE: "1" } })).toEqual(SILENCE);
  for (const session of ["s", "other"]) {
    const transcript = claudeTranscript([{ user: "Hello there" }], { session, cwd: repo.root });
    await repo.hook("stop", { session_id: session, transcript_path: repo.write(`../${session}.jsonl`, transcript) });
  }
  expect(logOf(repo).map(({ note }) => note)).toEqual([
    expect.stringMatching(/MEM_DISABLE/),
    expect.stringMatching(/^captured 1 turn/),
  ]);
});
