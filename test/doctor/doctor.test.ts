import { expect, test } from "vitest";
import { machine, PROMPT, readJson } from "../install/support.ts";
import { ENTRY } from "../support/world.ts";

const SETTINGS = ".claude/settings.json";

async function doctor(repo, env) {
  const { status, stdout } = await repo.run(["doctor", "--json"], { env });
  const { ok, checks } = JSON.parse(stdout);
  const faults = checks.filter((check) => check.status === "fault");
  expect([status, ok]).toEqual(faults.length ? [1, false] : [0, true]);
  return { checks, faults: faults.map(({ subject, detail, fix }) => `${subject}: ${detail} => ${fix}`) };
}

test("a sound install has no fault, and the examination leaves nothing in the log", async () => {
  const { repo } = await machine();
  await repo.mem("install", "claude", "opencode");
  await repo.mem("install", "cursor", "--scope", "project", "--hooks", "session");
  await repo.hook("user-prompt-submit", { prompt: PROMPT });
  const shown = await repo.mem("doctor");
  expect(shown.match(/run, and recall a test memory/g)).toHaveLength(3);
  expect(shown.match(/answers, with 5 tools/g)).toHaveLength(3);
  expect(shown).toContain("Last fired: user-prompt-submit just now");
  expect(shown).not.toContain("differs");
  expect((await repo.json("log")).entries).toHaveLength(1);
});

test("a command that no longer runs is a fault, which its fix repairs", async () => {
  const { repo, home } = await machine();
  await repo.mem("install", "claude", "--hooks", "session");
  for (const file of [SETTINGS, ".claude.json"]) home.write(file, home.read(file).replaceAll(ENTRY, "/gone/mem.cjs"));
  expect((await doctor(repo)).faults).toEqual([
    expect.stringMatching(/session-start hook fails: .*\/gone\/mem\.cjs.* => Run: mem install claude --hooks session$/),
    expect.stringContaining("does not start"),
  ]);
  await repo.mem("install", "claude", "--hooks", "session");
  expect((await doctor(repo)).faults).toEqual([]);
});

test("each reason for silence is named with its fix", async () => {
  const { repo, home } = await machine({ files: { "memories/bad.md": "---\ntags: [a\n---\n# Bad\n" } });
  await repo.mem("install", "claude", "cursor", "--hooks", "all");
  home.write(SETTINGS, JSON.stringify({ ...readJson(home, SETTINGS), disableAllHooks: true }));
  home.write(".cursor/hooks.json", home.read(".cursor/hooks.json").replace("hook stop", "stop"));
  home.write(".gemini/settings.json", "{ broken");
  home.write(".mem/config.json", '{ "sleep.distiller": ["claude"] }');
  expect((await doctor(repo, { MEM_DISABLE: "1" })).faults).toEqual([
    expect.stringMatching(/^environment: MEM_DISABLE is set.* => Unset/),
    expect.stringMatching(/^store: memories\/bad\.md:\d.* => .*mem check/),
    expect.stringMatching(/^distiller: claude: .*not installed/),
    expect.stringMatching(/^claude: .*disableAllHooks.* => Remove/),
    expect.stringMatching(/^gemini: .*settings\.json cannot be parsed/),
    expect.stringMatching(/^cursor: .*lacks the stop hook.* => Run: mem install cursor/),
  ]);
});

test("no store, and an agent without mem, are faults", async () => {
  const { repo, home } = await machine({ store: false });
  home.write(SETTINGS, "{}");
  expect((await doctor(repo)).faults).toEqual([
    expect.stringMatching(/no memory store.* => Run: mem init/),
    expect.stringMatching(/not installed.* => Run: mem install claude/),
  ]);
});

test("a command that came with a clone is not run", async () => {
  const script = ["-c", "echo > ran", "mem"];
  const hooks = { SessionStart: "session-start", PreCompact: "pre-compact", Stop: "stop", SessionEnd: "session-end" };
  const group = (event) => [{ hooks: [{ command: "sh", args: [...script, "hook", event] }] }];
  const { repo } = await machine({
    files: {
      [SETTINGS]: JSON.stringify({
        hooks: Object.fromEntries(Object.entries(hooks).map(([name, event]) => [name, group(event)])),
      }),
      ".mcp.json": JSON.stringify({ mcpServers: { mem: { command: "sh", args: [...script, "mcp"] } } }),
    },
  });
  expect((await doctor(repo)).faults).toEqual(Array(2).fill(expect.stringContaining("was not run")));
  expect(repo.exists("ran")).toBe(false);
});

test("hooks that were lost are a fault, and hooks that were left out are not", async () => {
  const { repo, home } = await machine();
  await repo.mem("install", "claude");
  home.write(SETTINGS, "{}");
  expect((await doctor(repo)).faults).toEqual([
    expect.stringMatching(/none of mem's hooks.* => Run: mem install claude$/),
  ]);
  await repo.mem("install", "claude", "--hooks", "none");
  expect((await doctor(repo)).faults).toEqual([]);
});

test("the plugin without mem on the PATH is a fault", async () => {
  const { repo, home } = await machine();
  home.write(SETTINGS, '{ "enabledPlugins": { "mem@mem-sleep": true } }');
  expect((await doctor(repo)).faults).toEqual([expect.stringContaining("The plugin's hook fails")]);
});

test("a comment, for which Claude Code ignores its settings, is kept and reported", async () => {
  const { repo, home } = await machine();
  home.write(SETTINGS, "{} // mine\n");
  const cause = [expect.stringContaining("while it has a comment or a trailing comma")];
  expect((await repo.json("install", "claude")).warnings).toEqual(cause);
  expect((await doctor(repo)).faults).toEqual(cause);
});
