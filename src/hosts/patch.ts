/** The files that a patch in the `apply_patch` format touches. Codex and OpenCode both edit with it. */
export const filesInPatch = (patch = ""): string[] =>
  [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(([, file = ""]) => file.trim());
