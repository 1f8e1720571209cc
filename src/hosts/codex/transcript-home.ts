import path from "node:path";
import { codexFolder } from "../folders.ts";
import type { TranscriptHome } from "../transcript-format.ts";

export const codexHome: TranscriptHome = {
  usualRoots() {
    const home = codexFolder();
    return [path.join(home, "sessions"), path.join(home, "archived_sessions")];
  },
  enters: () => true,
  isNamedFor: (name, session) => name === session || name.endsWith(`-${session}`),
};
