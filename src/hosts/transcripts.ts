import { claudeFormat } from "./claude/transcript.ts";
import { claudeHome } from "./claude/transcript-home.ts";
import { codexFormat } from "./codex/transcript.ts";
import { codexHome } from "./codex/transcript-home.ts";
import { cursorFormat } from "./cursor/transcript.ts";
import { cursorHome } from "./cursor/transcript-home.ts";
import { geminiFormat } from "./gemini/transcript.ts";
import { geminiHome } from "./gemini/transcript-home.ts";
import type { HostId } from "./names.ts";
import { opencodeFormat } from "./opencode/transcript.ts";
import { opencodeHome } from "./opencode/transcript-home.ts";
import type { TranscriptFormat, TranscriptHome } from "./transcript-format.ts";

export const FORMATS: Record<HostId, TranscriptFormat> = {
  claude: claudeFormat,
  codex: codexFormat,
  gemini: geminiFormat,
  opencode: opencodeFormat,
  cursor: cursorFormat,
};

export const HOMES: Record<HostId, TranscriptHome> = {
  claude: claudeHome,
  codex: codexHome,
  gemini: geminiHome,
  opencode: opencodeHome,
  cursor: cursorHome,
};
