// Installs the agent hosts that `npm run test:hosts` runs, at the versions that mem is tested against.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const HOSTS = {
  claude: ["@anthropic-ai/claude-code", "2.1.358"],
  codex: ["@openai/codex", "0.177.3"],
  gemini: ["@google/gemini-cli", "0.72.0"],
  opencode: ["opencode-ai", "1.19.5"],
};

/** Each links its platform's binary in a script, which newer releases of npm do not run unasked. */
const LINK_SCRIPTS = ["@anthropic-ai/claude-code/install.cjs", "opencode-ai/postinstall.mjs"];

const folder = path.resolve(import.meta.dirname, "..", process.argv[2] ?? ".tools/hosts");
const home = path.join(folder, "home");
const isolated = { PATH: process.env.PATH, HOME: home, DISABLE_AUTOUPDATER: "1", OPENCODE_DISABLE_AUTOUPDATE: "1" };

function isInstalled([program, [, version]]) {
  const file = path.join(folder, "node_modules/.bin", program);
  return spawnSync(file, ["--version"], { env: isolated, encoding: "utf8" }).stdout?.includes(version);
}

fs.mkdirSync(home, { recursive: true });
if (!Object.entries(HOSTS).every(isInstalled)) {
  const dependencies = Object.fromEntries(Object.values(HOSTS));
  fs.writeFileSync(path.join(folder, "package.json"), JSON.stringify({ private: true, dependencies }));
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: folder, stdio: "inherit" });
  for (const script of LINK_SCRIPTS) {
    const file = path.join(folder, "node_modules", script);
    execFileSync(process.execPath, [file], { cwd: path.dirname(file), env: isolated, stdio: "inherit" });
  }
  const broken = Object.entries(HOSTS).find((host) => !isInstalled(host));
  if (broken) throw new Error(`${broken[0]} was installed in ${folder}, but does not run.`);
}
console.log(`The hosts are in ${folder}`);
