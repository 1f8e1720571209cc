import type { Command } from "commander";
import { examples, PERSONAL_OPTION, whereabouts } from "../context.ts";

async function serve(_options: unknown, command: Command): Promise<void> {
  // Loaded here, so that `mem --help` does not pay for the SDK.
  const [{ serveStdio }, { createServer }] = await Promise.all([
    import("@modelcontextprotocol/server/stdio"),
    import("../../mcp/server.ts"),
  ]);
  const where = whereabouts(command);
  // Cursor can start a server outside the workspace, which it names in this undocumented variable.
  const cwd = process.env.WORKSPACE_FOLDER_PATHS?.split(",")[0] || where.cwd;
  serveStdio(() => createServer({ ...where, cwd }));
}

export function register(program: Command): void {
  program
    .command("mcp")
    .description("serve search, read, timeline, search_traces and propose over MCP, on stdio")
    .option(...PERSONAL_OPTION)
    .addHelpText(...examples("mem mcp", "mem mcp --repo ~/team-memory"))
    .action(serve);
}
