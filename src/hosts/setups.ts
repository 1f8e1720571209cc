import { claudeSetup } from "./claude/setup.ts";
import { codexSetup } from "./codex/setup.ts";
import { cursorSetup } from "./cursor/setup.ts";
import { geminiSetup } from "./gemini/setup.ts";
import type { HostId } from "./names.ts";
import { opencodeSetup } from "./opencode/setup.ts";
import type { HostSetup } from "./setup.ts";

export const SETUPS: Record<HostId, HostSetup> = {
  claude: claudeSetup,
  codex: codexSetup,
  gemini: geminiSetup,
  opencode: opencodeSetup,
  cursor: cursorSetup,
};
