// What agents are told about mem. The block, the skill and the MCP server's instructions have one source.
import { renderTemplate } from "../util/package.ts";

const agentGuide = (): string => renderTemplate("agent-guide.md").trim();

/** The block is read in every conversation, so it leaves the guide's later sections to the skill. */
export const guideSummary = (): string => agentGuide().split(/^### /m)[0]?.trim() ?? "";

export const skillText = (): string => renderTemplate("skill.md", { guide: agentGuide() });
