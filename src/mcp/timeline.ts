import * as z from "zod";
import { committedChanges, uncommittedChanges } from "../git/folder-changes.ts";
import { isMemoryPath, STORE_FOLDER, slugOf } from "../store/memory.ts";
import { readMemory } from "../store/read.ts";
import { listMemoryPaths } from "../store/scan.ts";
import { oneLine } from "../util/text.ts";
import { defineTool, limitInput, shownPath } from "./tool.ts";

/** Room for the commits that touch only the store's README or settings. */
const SPARE_COMMITS = 50;

export const timelineTool = defineTool({
  name: "timeline",
  title: "Recent changes to memories",
  description: "List the memories that were added, changed, renamed or removed, with when and by whom, newest first.",
  input: z.object({
    since: z
      .string()
      .regex(/^\d{4}-\d\d-\d\d$/, "write it as YYYY-MM-DD")
      .optional()
      .describe("The first day to include, as YYYY-MM-DD"),
    limit: limitInput(20),
  }),
  run({ since, limit }, context) {
    const { store } = context;
    const changes = [
      ...uncommittedChanges(store.root, STORE_FOLDER),
      ...committedChanges(store.root, STORE_FOLDER, limit + SPARE_COMMITS, since),
    ].filter((change) => isMemoryPath(change.path));
    if (changes.length === 0) return `No memory has been added or changed${since ? ` since ${since}` : ""}.`;

    const present = new Set(listMemoryPaths(store));
    const lines = changes.slice(0, limit).map(({ action, path, commit }) => {
      const title = (present.has(path) && readMemory(store, path).memory?.title) || slugOf(path);
      const when = commit
        ? `${commit.date}, ${action} by ${commit.author} in ${commit.hash}`
        : `Not committed yet, ${action}`;
      return oneLine(`- ${when}: ${title} (${shownPath(context, store, path)})`);
    });
    return [...lines, ...(changes.length > limit ? ["There are earlier changes too."] : [])].join("\n");
  },
});
