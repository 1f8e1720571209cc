import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { claudeTranscript } from "../../support/claude.ts";
import { folderAt, PROJECT, run, tempRepo, tempUser } from "../../support/world.ts";

const MAX_INSTALLED_BYTES = 15 * 1024 * 1024;

/** npm needs this machine's registry settings, and nothing else here does. */
const npm = (cwd, ...args) =>
  execFileSync("npm", [...args, "--no-audit", "--no-fund"], {
    cwd,
    env: globalThis.outerEnv,
    encoding: "utf8",
    stdio: "pipe",
  });

/** The work tree as a repository of its own, without dependencies or a build. */
function sourceRepository(user) {
  const source = folderAt(user, path.join(user.base, "source"));
  for (const file of folderAt(user, PROJECT)
    .git("-c", "safe.directory=*", "ls-files", "--cached", "--others", "--exclude-standard")
    .split("\n")) {
    if (fs.existsSync(path.join(PROJECT, file))) fs.cpSync(path.join(PROJECT, file), source.at(file));
  }
  source.git("init", "--quiet");
  source.commit();
  return source.root;
}

/** Each installs under `prefix`, and gives the binary. */
const WAYS = {
  "the packed tarball": (source, prefix) => {
    const tarball = npm(source, "pack", "--pack-destination", prefix).trim().split("\n").at(-1);
    npm(prefix, "install", "--global", "--prefix", prefix, path.join(prefix, tarball));
    return "bin/mem";
  },
  "a git URL, as a dependency": (source, prefix) => {
    fs.writeFileSync(path.join(prefix, "package.json"), '{ "private": true }');
    npm(prefix, "install", `git+file://${source}`);
    return "node_modules/.bin/mem";
  },
  "a git URL, globally": (source, prefix) => {
    npm(prefix, "install", "--global", "--install-links", "--prefix", prefix, `git+file://${source}`);
    return "bin/mem";
  },
};

test.each(Object.keys(WAYS))("installed from %s, it is small and runs the loop", { timeout: 600_000 }, async (way) => {
  const user = tempUser();
  const prefix = path.join(user.base, "prefix");
  fs.mkdirSync(prefix);
  const source = sourceRepository(user);
  const binary = path.join(prefix, WAYS[way](source, prefix));
  fs.rmSync(source, { recursive: true });

  const installed = fs.readdirSync(prefix, { recursive: true });
  expect(installed.reduce((bytes, file) => bytes + fs.lstatSync(path.join(prefix, file)).size, 0)).toBeLessThan(
    MAX_INSTALLED_BYTES,
  );
  expect(installed.filter((file) => /\.node$|binding\.gyp$/.test(file))).toEqual([]);

  const repo = await tempRepo({ user, store: false });
  const mem = async (args, input) => {
    const result = await run(binary, args, { cwd: repo.root, env: user.env, input });
    expect(result).toMatchObject({ status: 0 });
    return result.stdout;
  };
  const transcript = repo.write(
    "../talk.jsonl",
    claudeTranscript([{ user: "Never edit a migration that has been deployed." }]),
  );
  await mem(["init", "--yes", "--hosts", "claude"]);
  await mem(["trace", "add", transcript]);
  await mem(["sleep", "run"]);
  await mem(["sleep", "merge", "--yes"]);
  expect(await mem(["search", "migrations"])).toContain("memories/preference/");
  expect(
    await mem(["hook", "user-prompt-submit", "--host", "claude"], '{"prompt":"edit the deployed migration"}'),
  ).toContain("memories/preference/");
});
