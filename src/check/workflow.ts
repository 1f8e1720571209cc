import fs from "node:fs";
import path from "node:path";
import type { Store } from "../store/locate.ts";
import { writeAtomic } from "../util/files.ts";
import { packageVersion, renderTemplate } from "../util/package.ts";

export const WORKFLOW_FILE = ".github/workflows/memories.yml";

/** Adds the workflow that runs `mem check`, and gives its path in the repository. One that exists is the team's. */
export function writeWorkflow(store: Store): string {
  const file = path.join(store.root, WORKFLOW_FILE);
  if (!fs.existsSync(file)) writeAtomic(file, renderTemplate("workflow.yml", { version: packageVersion() }));
  return WORKFLOW_FILE;
}
