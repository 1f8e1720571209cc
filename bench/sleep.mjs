// Times `mem sleep run` on a large, committed store, against bare Node.
// Usage: npm run build && node bench/sleep.mjs [sizes...]
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const ENTRY = path.resolve(import.meta.dirname, "../dist/mem.cjs");
let seed = 1;

function word() {
  seed = (seed * 48271) % 2147483647;
  const rank = Math.floor(20_000 ** (seed / 2147483647));
  return [...String(rank)].map((digit) => `${"bdfgklmprt"[digit]}o`).join("");
}
const words = (n) => Array.from({ length: n }, word).join(" ");

for (const size of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000]) {
  const base = fs.mkdtempSync(path.join(os.tmpdir(), "mem-bench-"));
  const repo = path.join(base, "repo");
  const options = { cwd: repo, env: { PATH: process.env.PATH, HOME: base } };
  const git = (...args) => execFileSync("git", args, options);
  const node = (...args) => {
    const start = performance.now();
    execFileSync(process.execPath, args, options);
    return performance.now() - start;
  };
  try {
    fs.mkdirSync(path.join(repo, "memories/fact"), { recursive: true });
    fs.writeFileSync(path.join(base, ".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n[gc]\nauto = 0\n");
    fs.writeFileSync(path.join(base, "empty.cjs"), "");
    fs.writeFileSync(path.join(repo, "memories/mem.json"), '{ "version": 1 }');
    for (let i = 0; i < size; i++)
      fs.writeFileSync(
        path.join(repo, `memories/fact/m${i}.md`),
        `---\nid: m${i}\ncreated: 2026-01-01\n---\n# ${words(7)}\n\n${words(40)}\n\n${words(40)}\n`,
      );
    git("init", "--quiet");
    git("add", "--all");
    git("commit", "--quiet", "--message", "Start");
    const first = node(ENTRY, "sleep", "run");
    const again = node(ENTRY, "sleep", "run");
    if (git("branch", "--list", "sleep/*").length) throw new Error("Sleep proposed something from nothing.");
    const oneLesson = node(ENTRY, "add", "--propose", "Invoices are numbered per tenant, without gaps.");
    const bare = Array.from({ length: 11 }, () => node("../empty.cjs")).sort((a, b) => a - b)[5];
    const times = (ms) => Number((ms / bare).toFixed(1));
    console.log(
      JSON.stringify({
        size,
        bareMs: Math.round(bare),
        first: times(first),
        again: times(again),
        oneLesson: times(oneLesson),
      }),
    );
  } finally {
    fs.rmSync(base, { recursive: true, force: true });
  }
}
