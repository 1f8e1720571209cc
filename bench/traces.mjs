// Measures capture on generated Claude Code transcripts. Run `npm run build` first.
// Usage: node bench/traces.mjs [turn] [many] [huge]   (default: all three)
//   turn  one new turn of a 50 MB transcript, against bare Node
//   many  adding 500 transcripts (400 MB), and sleeping on them with `rules`
//   huge  adding one transcript of 50 MB, and one of 500 MB
import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { ENTRY, median } from "./store.mjs";

const MB = 1_000_000;
const WORDS = "the order report tenant is cut in of and a build test fails when we read config port cache to".split(
  " ",
);

let seed = 1;
function random(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}
const prose = (words) => `${Array.from({ length: words }, () => WORDS[random(WORDS.length)]).join(" ")}.`;
const codeLine = (_, i) =>
  `${i}\tconst value${random(999)} = await load("src/orders/part${random(99)}.ts"); // ${prose(4)}`;
const OUTPUTS = Array.from({ length: 200 }, () => Array.from({ length: 1 + random(80) }, codeLine).join("\n"));

let clock = Date.parse("2026-01-01");

/** A prompt, eight tool calls and a reply: about 60 KB, mostly tool output that is stored twice, as in real files. */
function exchange(sessionId, cwd) {
  const row = (type, content, toolUseResult) => {
    clock += 5000;
    const timestamp = new Date(clock).toISOString();
    return JSON.stringify({ type, uuid: randomUUID(), sessionId, cwd, timestamp, message: { content }, toolUseResult });
  };
  const rows = [row("user", prose(30))];
  for (let i = 0; i < 8; i++) {
    const [id, content] = [randomUUID(), OUTPUTS[random(OUTPUTS.length)]];
    rows.push(row("assistant", [{ type: "tool_use", id, name: "Bash", input: { command: `make part${random(99)}` } }]));
    rows.push(row("user", [{ type: "tool_result", tool_use_id: id, content, is_error: random(20) === 0 }], content));
  }
  rows.push(row("assistant", [{ type: "text", text: prose(200) }]));
  return `${rows.join("\n")}\n`;
}

function writeTranscript({ base, repo }, bytes) {
  const session = randomUUID();
  const file = path.join(base, "transcripts", `${session}.jsonl`);
  let written = 0;
  while (written < bytes) {
    const text = exchange(session, repo);
    fs.appendFileSync(file, text);
    written += text.length;
  }
  return { session, file, megabytes: written / MB };
}

function inSandbox(measure) {
  const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mem-bench-")));
  const [repo, probe, usage] = ["repo", "probe.cjs", "usage.json"].map((name) => path.join(base, name));
  const options = { cwd: repo, env: { PATH: process.env.PATH, HOME: base }, encoding: "utf8" };
  const timed = (args, input) => {
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { ...options, input });
    if (status !== 0) throw new Error(stderr);
    return { stdout, ms: performance.now() - start };
  };
  const node = (args) => {
    const result = timed(["--require", probe, ...args]);
    const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(fs.readFileSync(usage, "utf8"));
    return { ...result, cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: Math.round(maxRSS / 1024) };
  };
  try {
    for (const folder of [repo, path.join(base, "transcripts")]) fs.mkdirSync(folder);
    fs.writeFileSync(path.join(base, ".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n");
    const record = `require("fs").writeFileSync(${JSON.stringify(usage)}, JSON.stringify(process.resourceUsage()))`;
    fs.writeFileSync(probe, `process.on("exit", () => ${record});`);
    execFileSync("git", ["init", "--quiet"], options);
    execFileSync("git", ["commit", "--quiet", "--allow-empty", "--message", "Start"], options);
    node([ENTRY, "init", "--yes", "--hosts", "none"]);
    return measure({ base, repo, node, timed });
  } finally {
    fs.rmSync(base, { recursive: true, force: true });
  }
}

const speed = (megabytes, { ms, cpuMs, peakMb }) => ({
  mbPerSecond: Math.round((megabytes / ms) * 1000),
  mbPerCpuSecond: Math.round((megabytes / cpuMs) * 1000),
  peakMb,
});

function turn(sandbox) {
  const { base, repo, node, timed } = sandbox;
  const { session, file } = writeTranscript(sandbox, 50 * MB);
  const payload = JSON.stringify({ session_id: session, transcript_path: file, cwd: repo });
  const stop = () => timed([ENTRY, "hook", "stop", "--host", "claude"], payload);
  const turns = () => JSON.parse(node([ENTRY, "trace", "list", "--json"]).stdout).traces[0].turns;
  const firstHookMs = Math.round(stop().ms);
  node([ENTRY, "trace", "add", file]);
  const before = turns();
  const empty = path.join(base, "empty.cjs");
  fs.writeFileSync(empty, "");
  const runs = Array.from({ length: 31 }, () => {
    fs.appendFileSync(file, exchange(session, repo));
    return { hook: stop(), bare: timed([empty]) };
  });
  // A hook that captures nothing is fast for free.
  if (turns() - before !== runs.length * 10) throw new Error("The hook did not capture every turn.");
  const [hookMs, bareMs] = ["hook", "bare"].map((key) => median(runs.map((run) => run[key].ms)));
  return { firstHookMs, bareMs: Math.round(bareMs), timesBareNode: +(hookMs / bareMs).toFixed(2) };
}

function many(sandbox) {
  const transcripts = Array.from({ length: 500 }, () => writeTranscript(sandbox, 0.77 * MB));
  const megabytes = transcripts.reduce((sum, transcript) => sum + transcript.megabytes, 0);
  const add = sandbox.node([ENTRY, "trace", "add", path.join(sandbox.base, "transcripts")]);
  const sleep = sandbox.node([ENTRY, "sleep", "run"]);
  const both = { ms: add.ms + sleep.ms, cpuMs: add.cpuMs + sleep.cpuMs, peakMb: Math.max(add.peakMb, sleep.peakMb) };
  return { megabytes: Math.round(megabytes), add: speed(megabytes, add), addAndSleep: speed(megabytes, both) };
}

function huge(sandbox) {
  return [50, 500].map((megabytes) => {
    const { file } = writeTranscript(sandbox, megabytes * MB);
    const add = sandbox.node([ENTRY, "trace", "add", file]);
    return { megabytes, add: speed(megabytes, add), sleep: speed(megabytes, sandbox.node([ENTRY, "sleep", "run"])) };
  });
}

const chosen = process.argv.slice(2);
for (const [name, measure] of Object.entries({ turn, many, huge })) {
  if (chosen.length === 0 || chosen.includes(name)) console.log(name, JSON.stringify(inSandbox(measure)));
}
