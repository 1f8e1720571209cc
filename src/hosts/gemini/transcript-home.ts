import path from "node:path";
import { readTextIfExists } from "../../util/files.ts";
import { geminiFolder } from "../folders.ts";
import type { TranscriptHome } from "../transcript-format.ts";

export const geminiHome: TranscriptHome = {
  usualRoots: () => [path.join(geminiFolder(), "tmp")],
  enters: (name) => name !== "checkpoints" && name !== "tool-outputs",
  isNamedFor: (name, session) => name === session || name.endsWith(`-${session.slice(0, 8)}`),
  cwdOf: (file) => readTextIfExists(path.join(file, "..", "..", ".project_root"))?.trim(),
};
