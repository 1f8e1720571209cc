import { list } from "./setting.ts";

export const DISTILLER_NAMES = [
  "rules",
  "claude",
  "codex",
  "gemini",
  "opencode",
  "anthropic-api",
  "openai-api",
  "gemini-api",
  "command",
  "files",
] as const;

export const DISTILLER_SETTINGS = {
  "sleep.distiller": list(
    { description: "The distillers to use. Each later one is a fallback.", default: ["rules"] },
    DISTILLER_NAMES,
  ),
};
