import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { ENTRY } from "./world.ts";

/** Starts `mem mcp`. `call` gives a tool's text, after "ERROR " where it failed. */
export async function connect(repo, ...args) {
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  const server = { command: process.execPath, args: [ENTRY, "mcp", ...args], cwd: repo.root, env: repo.env };
  await client.connect(new StdioClientTransport(server));
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return `${isError ? "ERROR " : ""}${content[0].text}`;
  };
  return { client, call };
}
