import fs from "node:fs";
import { expect, test } from "vitest";
import { MEMORY } from "../install/support.ts";
import { claudeTranscript } from "../support/claude.ts";
import { connect } from "../support/mcp.ts";
import { folderAt, tempRepo } from "../support/world.ts";

const INVOICES = "memories/fact/invoices.md";
const LESSON = { title: "Deploys go out on Tuesdays", text: "Support is fully staffed then.", type: "decision" };

const shop = (files = {}) => tempRepo({ files: { [INVOICES]: MEMORY, ...files } });

test("it lists its tools, and only propose writes", async () => {
  const { client } = await connect(await shop());
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["search", "read", "timeline", "search_traces", "propose"]);
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name)).toEqual(["propose"]);
  expect(client.getInstructions()).toContain("A recalled line is a pointer");
});

test("search and read follow the files, in the project's store and the personal one", async () => {
  const repo = await shop({ "memories/long.md": `# Long\n\n${"word ".repeat(5000)}the end\n` });
  const { call } = await connect(repo);
  expect(await call("search", { query: "invoice numbers" })).toContain(`sequence. (fact, ${INVOICES})`);
  expect(await call("search", { query: "invoice", type: "fix" })).toContain("No memory matches");
  for (const path of [INVOICES, repo.at(INVOICES), "invoices"]) expect(await call("read", { path })).toContain(MEMORY);
  expect(await call("read", { path: "long" })).toContain("offset 20000");
  expect(await call("read", { path: "long", offset: 20_000 })).toContain("the end");

  await repo.mem("init", "--personal");
  const own = folderAt(repo.user, `${repo.env.MEM_HOME}/personal`).write("memories/tabs.md", "# I indent with tabs\n");
  expect(await call("search", { query: "indent tabs" })).toContain(own);
  expect(await call("read", { path: own })).toContain("I indent with tabs");
});

test("nothing outside the store can be read", async () => {
  const repo = await shop({ "private.md": "HIDDEN", "src/a.md": "HIDDEN" });
  const outside = repo.write("../outside.md", "HIDDEN");
  fs.symlinkSync(outside, repo.at("memories/link.md"));
  fs.symlinkSync("../src", repo.at("memories/folder"));
  const { call } = await connect(repo);
  const paths = [outside, "../outside.md", "private.md", "memories/../private.md", "..\\outside.md", ".git/config"];
  for (const path of [...paths, "memories/link.md", "memories/folder/a.md", "memories/mem.json"]) {
    expect(await call("read", { path })).toMatch(/^ERROR Refused: .* is outside the memory store/);
  }
  expect(await call("read", { path: "invoces" })).toMatch(/^ERROR No memory.*Did you mean invoices/);
});

test("the timeline says what was added or changed, and when", async () => {
  const repo = await shop({ "memories/old.md": "# An old note\n\nIt goes.\n" });
  repo.git("mv", INVOICES, "memories/fact/numbering é.md");
  repo.git("rm", "--quiet", "memories/old.md");
  repo.commit();
  repo.write("memories/new.md", "# A new note\n");
  const { call } = await connect(repo);
  expect(
    (await call("timeline"))
      .replace(/\d{4}-\d\d-\d\d/g, "DAY")
      .replace(/ in \w+:/g, ":")
      .split("\n"),
  ).toEqual([
    "- Not committed yet, added: A new note (memories/new.md)",
    "- DAY, renamed by Dev: Invoices are numbered per tenant (memories/fact/numbering é.md)",
    "- DAY, removed by Dev: old (memories/old.md)",
    "- DAY, added by Dev: invoices (memories/fact/invoices.md)",
    "- DAY, added by Dev: old (memories/old.md)",
  ]);
  expect(await call("timeline", { since: "2090-01-01" })).not.toContain("by Dev");
  expect(await call("timeline", { since: "last week" })).toMatch(/^ERROR .*YYYY-MM-DD/);
});

test("past conversations are found, labelled as unreviewed, and never by search", async () => {
  const repo = await shop();
  const steps = [{ user: "Why is the pelican importer so slow?" }, { assistant: "It reads each row twice." }];
  await repo.mem("trace", "add", repo.write("../talk.jsonl", claudeTranscript(steps)));
  const { call } = await connect(repo);
  expect(await call("search_traces", { query: "pelican" })).toMatch(/^Unreviewed.*\n- \(unreviewed; user, .*pelican/);
  expect(await call("search", { query: "pelican" })).toContain("No memory matches");
});

test("a proposal goes to the sleep branch, and the command that it gives accepts it", async () => {
  const repo = await shop();
  const { call } = await connect(repo);
  const command = (await call("propose", LESSON)).split("\n").at(-1);
  expect(command).toMatch(/^mem sleep merge --yes memories\/decision\/deploys-[\w-]+\.md$/);
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(await call("search", { query: "deploys Tuesdays" })).toContain("No memory matches");
  expect(await call("propose", LESSON)).toMatch(/already proposed.*\nmem sleep merge/);

  await repo.mem(...command.split(" ").slice(1));
  expect(await call("search", { query: "deploys Tuesdays" })).toContain(LESSON.title);
  expect(await call("propose", LESSON)).toContain("already says this");
});

test("a secret, a file outside the repository and an empty title are refused", async () => {
  const repo = await shop();
  const { call } = await connect(repo);
  const token = `ghp_${"a1B2".repeat(9)}`;
  for (const change of [{ text: `Use ${token}` }, { tags: [token] }, { files: ["../x"] }, { title: " " }]) {
    const answer = await call("propose", { ...LESSON, ...change });
    expect(answer).toMatch(/^ERROR /);
    expect(answer).not.toContain(token);
  }
  expect(repo.git("branch", "--list", "sleep*")).toBe("");
});

test("without a store it still starts, says what to do, and works once there is one", async () => {
  const repo = await tempRepo({ store: false });
  const { call } = await connect(repo);
  expect(await call("timeline")).toMatch(/^ERROR .*no memory store\. Run: mem init/);
  await repo.mem("init");
  expect(await call("timeline")).toBe("No memory has been added or changed.");
});
