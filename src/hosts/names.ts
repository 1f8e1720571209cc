export const HOST_NAMES = {
  claude: "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  opencode: "OpenCode",
  cursor: "Cursor",
} as const;

export type HostId = keyof typeof HOST_NAMES;

export const HOST_IDS = Object.keys(HOST_NAMES) as HostId[];
export const isHostId = (value: unknown): value is HostId => HOST_IDS.includes(value as HostId);
