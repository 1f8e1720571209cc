// Preloaded into the CLI. At its FAIL_AT-th write, the process is killed halfway through it, or the write and all
// after it fail with FAIL_WITH. A git command that writes counts as one write. FAIL_MARK is made once it has struck.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const { FAIL_AT, FAIL_WITH, FAIL_MARK } = process.env;
const { writeFileSync } = fs;
let writes = 0;
let depth = 0;

function guard(owner, name, { counts = () => true, half, failure } = {}) {
  const real = owner[name];
  owner[name] = (...args) => {
    const strikes = depth === 0 && counts(...args) && ++writes >= Number(FAIL_AT);
    depth++;
    try {
      if (!strikes) return real(...args);
      writeFileSync(FAIL_MARK, "");
      half?.(real, ...args);
      if (FAIL_WITH === "kill") process.kill(process.pid, "SIGKILL");
      if (failure) return failure;
      throw Object.assign(new Error(`${FAIL_WITH}: ${name}`), { code: FAIL_WITH, path: args[0] });
    } finally {
      depth--;
    }
  };
}

const half = (real, target, data, ...rest) => real(target, data.slice(0, data.length >> 1), ...rest);
guard(fs, "writeFileSync", { half });
guard(fs, "appendFileSync", { half });
guard(fs, "writeSync", { counts: (descriptor) => descriptor > 2 });
guard(fs, "renameSync");
guard(childProcess, "spawnSync", {
  counts: (_, args) => args.some((word) => /^(update-ref|merge|hash-object|mktree|commit-tree|push)$/.test(word)),
  failure: { status: 128, stdout: Buffer.alloc(0), stderr: "fatal: No space left on device" },
});
syncBuiltinESMExports();
