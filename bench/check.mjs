// Times `mem check` on stores of made-up memories, to show that it grows in line with the store.
// Usage: npm run build && node bench/check.mjs [sizes...]
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const ENTRY = path.resolve(import.meta.dirname, "../dist/mem.cjs");
const RUNS = 3;
let seed = 1;

/** One of 20,000 words, a few of them common and most of them rare. */
function word() {
  seed = (seed * 48271) % 2147483647;
  const rank = Math.floor(20_000 ** (seed / 2147483647));
  return [...String(rank)].map((digit) => `${"bdfgklmprt"[digit]}o`).join("");
}
const words = (n) => Array.from({ length: n }, word).join(" ");

/** Each memory names a file and a glob, and every fifth has a link. */
function makeStore(root, size) {
  for (const folder of ["memories", "src"]) fs.mkdirSync(path.join(root, folder));
  fs.writeFileSync(path.join(root, "memories/mem.json"), '{ "version": 1 }');
  for (let i = 0; i < size; i++) {
    const header = `---\nid: m${i}\nfiles: [src/f${i}.ts, "src/f${i}.*"]\n---\n`;
    fs.writeFileSync(path.join(root, `src/f${i}.ts`), "");
    fs.writeFileSync(
      path.join(root, `memories/m${i}.md`),
      `${header}# ${words(7)}\n\n${words(60)}${i % 5 ? "" : " [[m0]]"}\n`,
    );
  }
}

for (const size of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000]) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "mem-bench-"));
  const options = { cwd: root, env: { PATH: process.env.PATH, HOME: root } };
  try {
    makeStore(root, size);
    execFileSync("git", ["init", "--quiet"], options);
    const times = Array.from({ length: RUNS }, () => {
      const start = performance.now();
      execFileSync(process.execPath, [ENTRY, "check"], options);
      return performance.now() - start;
    });
    console.log(`${size} memories: ${Math.round(Math.min(...times))} ms, best of ${RUNS}`);
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}
