import path from "node:path";
import { type Command, Option } from "commander";
import { type SearchHit, type SearchOptions, searchMemories } from "../../recall/search.ts";
import { highlight, snippetOf } from "../../recall/snippet.ts";
import { termsOf } from "../../recall/terms.ts";
import { MEMORY_TYPES } from "../../store/memory.ts";
import { examples, JSON_OPTION, openContext, PERSONAL_OPTION, wholeNumberArgument } from "../context.ts";
import { bold, cyan, dim, note, openablePath, print, printJson, warnOfProblems, yellow } from "../output.ts";

function describe({ store, memory }: SearchHit, terms: Set<string>): string {
  const labels = [memory.type, store.kind === "personal" && "personal"].filter(Boolean).join(", ");
  const snippet = highlight(snippetOf(memory, terms), terms, yellow);
  const lines = [`${bold(highlight(memory.title, terms, yellow))} ${dim(`(${labels})`)}`];
  return [...lines, cyan(openablePath(store.root, memory.path)), snippet].filter(Boolean).join("\n  ");
}

async function search(words: string[], options: SearchOptions & { json?: boolean }, command: Command): Promise<void> {
  const context = openContext(command);
  const query = words.join(" ");
  const { hits, problems } = await searchMemories(context, query, options);
  warnOfProblems(problems);
  if (options.json) {
    const results = hits.map(({ store, memory: { path: file, title, type, gist }, score }) => {
      return { path: store === context.store ? file : path.join(store.root, file), title, type, score, gist };
    });
    printJson({ results });
  } else if (hits.length === 0) note("No memory matches.");
  else print(hits.map((hit) => describe(hit, new Set(termsOf(query)))).join("\n\n"));
}

export function register(program: Command): void {
  program
    .command("search")
    .description("find memories by their words")
    .argument("<query...>", "words, an identifier, a path or an error message")
    .option("-n, --limit <n>", "how many to show, at most", wholeNumberArgument, 10)
    .addOption(new Option("--type <type>", "only memories of this type").choices(MEMORY_TYPES))
    .option("--tag <tag>", "only memories with this tag")
    .option("--all", "expired, superseded and done memories too")
    .option(...PERSONAL_OPTION)
    .option(...JSON_OPTION)
    .addHelpText(...examples("mem search time zone", "mem search --type fix ECONNRESET", "mem search -- --force"))
    .action(search);
}
