// The plugin is what `mem install` writes for a team. After a change, `vitest run -u` writes these files anew.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { skillText } from "../../src/install/guide.ts";
import { hookEntries, serverEntry } from "../../src/install/installation.ts";
import { packageVersion } from "../../src/util/package.ts";
import { PROJECT } from "../support/world.ts";

const inPlugin = (file) => path.join(PROJECT, "plugins/mem", file);
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

test("the Claude Code plugin is in step with the installer and the package", async () => {
  const installation = { host: "claude", scope: "project", hooks: "all" };
  const hooks = Object.fromEntries(Object.entries(hookEntries(installation)).map(([name, entry]) => [name, [entry]]));
  await expect(json({ hooks })).toMatchFileSnapshot(inPlugin("hooks/hooks.json"));
  await expect(json({ mcpServers: { mem: serverEntry(installation) } })).toMatchFileSnapshot(inPlugin(".mcp.json"));
  await expect(skillText()).toMatchFileSnapshot(inPlugin("skills/mem/SKILL.md"));
  expect(JSON.parse(fs.readFileSync(inPlugin(".claude-plugin/plugin.json"), "utf8")).version).toBe(packageVersion());
});
