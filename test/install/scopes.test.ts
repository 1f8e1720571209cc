import fs from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { folderAt, PROJECT } from "../support/world.ts";
import { bareUser, machine, promptLine, readJson, runLine, snapshot } from "./support.ts";

async function toolsOf(repo, env) {
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(
    new StdioClientTransport({ ...readJson(repo, ".mcp.json").mcpServers.mem, env, cwd: repo.root }),
  );
  return (await client.listTools()).tools;
}

test("committed files hold no path of this machine, and do not bother a teammate without mem", async () => {
  const { repo } = await machine();
  const before = snapshot(repo.base);
  const { changes } = await repo.json("install", "all", "--scope", "project");
  for (const { path } of changes) {
    expect(path).toContain(repo.root);
    for (const own of [repo.base, PROJECT, process.execPath]) expect(repo.read(path)).not.toContain(own);
  }
  const line = promptLine(readJson(repo, ".claude/settings.json"));
  expect((await runLine(repo, line)).stdout).toContain("Invoices are numbered");
  expect(await toolsOf(repo, repo.env)).toHaveLength(5);

  const { env } = bareUser({ name: "Teammate" });
  expect(await runLine(repo, line, { env })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(await toolsOf(repo, env)).toEqual([]);

  await repo.mem("uninstall");
  expect(snapshot(repo.base)).toEqual(before);
  expect(fs.existsSync(`${repo.env.MEM_HOME}/bin`)).toBe(false);
});

test("a teammate's plain uninstall leaves the committed files, and says how to remove them", async () => {
  const { repo } = await machine();
  await repo.mem("install", "claude", "codex", "--scope", "project");
  repo.commit();
  const teammate = folderAt(bareUser({ name: "Teammate" }), repo.root);
  expect(await teammate.mem("uninstall")).toContain("mem uninstall claude --scope project");
  expect(repo.git("status", "--porcelain")).toBe("");
  await teammate.mem("uninstall", "--scope", "project");
  repo.commit();
  expect(repo.git("diff", "--stat", "HEAD~2")).toBe("");
});

test("the block goes where the host already reads, and stays while another host needs it", async () => {
  const { repo } = await machine({ files: { "AGENTS.md": "# Shop\n" } });
  await repo.mem("install", "claude", "codex", "--scope", "project");
  expect(repo.exists("CLAUDE.md")).toBe(false);
  expect(repo.read("AGENTS.md").match(/mem:start/g)).toHaveLength(1);
  await repo.mem("uninstall", "codex");
  expect(repo.read("AGENTS.md")).toContain("mem:start");
  await repo.mem("uninstall", "claude");
  expect(repo.read("AGENTS.md")).toBe("# Shop\n");
});

test("the local scope changes nothing that git sees, and the project scope replaces it", async () => {
  const { repo, home } = await machine({ files: { "AGENTS.md": "# Shop\n" } });
  await repo.mem("install", "claude");
  const before = snapshot(repo.base);
  await repo.mem("install", "all", "--scope", "local");
  expect(repo.git("status", "--porcelain")).toBe("");
  expect((await runLine(repo, promptLine(readJson(repo, ".claude/settings.local.json")))).stdout).toContain("Invoices");
  expect(readJson(home, ".claude.json").projects[repo.root].mcpServers).toHaveProperty("mem");
  expect((await repo.json("status")).hosts.map(({ installed }) => installed.join())).toEqual([
    "user,local",
    ...Array(4).fill("local"),
  ]);

  await repo.mem("install", "codex", "--scope", "project");
  expect(repo.git("status", "--porcelain")).toBe(" M AGENTS.md\n?? .codex/");
  await repo.mem("uninstall", "--scope", "local");
  expect(repo.exists(".codex/hooks.json")).toBe(true);
  await repo.mem("uninstall", "--scope", "project");
  expect(snapshot(repo.base)).toEqual(before);
});

test("the local scope refuses to edit a committed file", async () => {
  const { repo } = await machine({ files: { ".gemini/settings.json": "{}" } });
  const { status, stderr } = await repo.run(["install", "gemini", "--scope", "local"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("settings.json is committed")]);
});

test("a cloned link cannot lead the install out of the repository", async () => {
  const { repo, home } = await machine();
  fs.symlinkSync(home.write("notes.txt", "mine\n"), repo.at("CLAUDE.md"));
  repo.commit();
  expect((await repo.run(["install", "claude", "--scope", "project"])).stderr).toContain("leads out of the repository");
  expect(home.read("notes.txt")).toBe("mine\n");
});

test("mem does not import what it wrote itself", async () => {
  const { repo } = await machine();
  await repo.mem("install", "all", "--scope", "project");
  await repo.mem("install", "claude", "--scope", "local");
  expect((await repo.json("import", "--dry-run")).proposals).toEqual([]);
});
