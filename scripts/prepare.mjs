// npm runs this after `npm ci` and when it installs from a git URL. A global install from git
// comes without the dev dependencies, so the build has to fetch its own tools.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const root = path.dirname(import.meta.dirname);

if (!fs.existsSync(path.join(root, "node_modules", "esbuild"))) {
  const local = ["--global=false", "--location=project", `--prefix=${root}`];
  const npm = [
    process.env.npm_execpath,
    "ci",
    ...local,
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
  ];
  execFileSync(process.execPath, npm, { cwd: root, stdio: ["ignore", "ignore", "inherit"] });
}
await import("./build.mjs");
