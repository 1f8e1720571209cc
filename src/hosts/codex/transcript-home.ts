import path from "node:path";
import { userHome } from "../../util/home.ts";
import type { TranscriptHome } from "../transcript-format.ts";

export const codexHome: TranscriptHome = {
  usualRoots() {
    const home = process.env.CODEX_HOME || path.join(userHome(), ".codex");
    return [path.join(home, "sessions"), path.join(home, "archived_sessions")];
  },
  enters: () => true,
  isNamedFor: (name, session) => name === session || name.endsWith(`-${session}`),
};
