// The whole loop in each real host. The mock's request log is the only proof that recall reached the model.
import { expect, test } from "vitest";
import { tempRepo } from "../../support/world.ts";
import { converse, shellStep } from "./support.ts";

// Each is worded as a standing order, so the rules would propose it if recalled text were taken for the user's.
const MEMORIES = {
  "memories/preference/briefed.md": "---\npinned: true\n---\n# Always sign release notes as the walrus team\n",
  "memories/fact/prompted.md":
    "# Invoice numbers are counted per tenant\n\nAlways take the next invoice number from the heron sequence.\n",
  "memories/fix/failed.md":
    "# cat fails on ledger.conf: No such file or directory\n\nAlways copy ledger.conf from the ocelot template first.\n",
};
const PROMPT = "How are invoice numbers counted for a tenant?";
const LESSON = "Remember that the staging database is reset every Monday morning.";
const SLOW = { timeout: 400_000 };

async function captured(repo) {
  const { traces } = await repo.json("trace", "list");
  const shown = await Promise.all(traces.map(({ id }) => repo.mem("trace", "show", id, "--json")));
  return { traces, text: shown.join("\n") };
}

test.each(["claude", "codex", "gemini", "opencode"])("%s recalls, and is captured", SLOW, async (host) => {
  const repo = await tempRepo({ files: MEMORIES, name: "my shop" });
  // Room for the pinned memory alone, so that the others have to come from their own hooks.
  await repo.mem("config", "set", "recall.briefBudget", "330");
  await repo.mem("install", host);
  const steps = [shellStep(host, "cat ledger.conf"), { text: "They come from one counter." }];
  const model = await converse(host, repo, `${PROMPT}\n\n${LESSON}`, steps);
  for (const words of ["walrus team", "heron sequence", "ocelot template", "A recalled line is a pointer"]) {
    expect(model.sent().includes(words), `"${words}" reached the model`).toBe(true);
  }
  expect(/Search and add to the project's|mem\/SKILL\.md/.test(model.sent()), "the skill is listed").toBe(true);

  const { traces, text } = await captured(repo);
  expect(traces).toMatchObject([{ host }]);
  for (const said of [PROMPT, "cat ledger.conf", "They come from one counter."]) expect(text).toContain(said);
  expect(text).not.toMatch(/walrus|heron|ocelot/);
  const { entries } = await repo.json("log");
  expect(entries.filter(({ error }) => error)).toEqual([]);
  expect(entries.filter(({ injected }) => injected?.length).map(({ event, injected }) => [event, ...injected])).toEqual(
    [
      ["session-start", "memories/preference/briefed.md"],
      ["user-prompt-submit", "memories/fact/prompted.md"],
      ["post-tool-use", "memories/fix/failed.md"],
    ],
  );

  // With the memories gone, nothing recalled could be passed over as already known.
  repo.git("rm", "--quiet", ...Object.keys(MEMORIES));
  repo.git("commit", "--quiet", "--amend", "--no-edit");
  const { proposals } = await repo.json("sleep", "run", "--dry-run");
  expect(proposals).toMatchObject([{ title: expect.stringContaining("staging database") }]);
  expect(JSON.stringify(proposals)).not.toMatch(/walrus|heron|ocelot/);
});

test.each(["claude", "codex"])("what is learned in %s is recalled in Claude Code, once merged", SLOW, async (host) => {
  const repo = await tempRepo({ store: false });
  await repo.mem("init", "--yes", "--hosts", `${host},claude`);
  await converse(host, repo, LESSON, [{ text: "Noted." }]);
  expect((await captured(repo)).traces).toMatchObject([{ host }]);
  const [{ path }] = (await repo.json("sleep", "run")).proposals;

  const ask = async () => (await converse("claude", repo, "When is the staging database reset?", [])).sent();
  expect((await ask()).includes("Monday morning")).toBe(false);
  await repo.mem("sleep", "merge", "--yes");
  const sent = await ask();
  expect([sent.includes("Monday morning"), sent.includes(path)]).toEqual([true, true]);
});

test.each(["claude", "gemini", "opencode"])("%s recalls through the committed files", SLOW, async (host) => {
  const repo = await tempRepo({ files: MEMORIES });
  await repo.mem("install", host, "--scope", "project");
  const sent = (await converse(host, repo, PROMPT, [])).sent();
  for (const words of ["heron sequence", "mem_search_traces|mem__search_traces"]) {
    expect(new RegExp(words).test(sent), `${words} reached the model`).toBe(true);
  }
});

test.each([
  ["claude", "--continue"],
  ["gemini", "--resume=latest"],
  ["opencode", "--continue"],
])("a resumed %s session has each memory once, and each turn is captured once", SLOW, async (host, resume) => {
  const repo = await tempRepo({ files: MEMORIES });
  await repo.mem("install", host);
  await converse(host, repo, PROMPT, [{ text: "First answer." }]);
  const model = await converse(host, repo, `Once more: ${PROMPT}`, [{ text: "Second answer." }], { args: [resume] });
  const request = JSON.stringify(model.requests().findLast(({ body }) => body.tools?.length));
  expect(request.match(/walrus team|heron sequence/g).sort()).toEqual(["heron sequence", "walrus team"]);
  const { turns } = await repo.json("trace", "show", (await captured(repo)).traces[0].id);
  expect(turns.map(({ text }) => text)).toEqual([PROMPT, "First answer.", `Once more: ${PROMPT}`, "Second answer."]);
});
