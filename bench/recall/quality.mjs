// Scores `mem search` and the prompt hook on a labelled set.
// Usage: npm run build && node bench/recall/quality.mjs <folder>
//   <folder>/corpus.jsonl   { id, title, text, scope? }; each scope is a store of its own
//   <folder>/queries.jsonl  { text, relevant: [id], scope? }; with no relevant id, the hook should be silent
import fs from "node:fs";
import path from "node:path";
import { createStore, ENTRY, PROMPT_HOOK, pathOf, pathsIn } from "../store.mjs";

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Name a folder that holds corpus.jsonl and queries.jsonl.");
  process.exit(2);
}

function readRows(name) {
  const lines = fs.readFileSync(path.join(folder, name), "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

function answer(notes, queries) {
  const store = createStore(notes.map(({ title, text }) => (title ? `# ${title}\n\n${text}\n` : `${text}\n`)));
  const ids = new Map(notes.map(({ id }, n) => [pathOf(n), id]));
  try {
    store.node([ENTRY, "search", "anything"]);
    return queries.map(({ text, relevant }) => {
      const judge = ({ stdout }) => pathsIn(stdout).map((file) => relevant.includes(ids.get(file)));
      const wanted = relevant.length > 0;
      const found = wanted ? judge(store.node([ENTRY, "search", "--json", "--", text])) : [];
      const injected = judge(store.node(PROMPT_HOOK, JSON.stringify({ prompt: text })));
      return { wanted, rank: found.indexOf(true) + 1 || Infinity, injected };
    });
  } finally {
    store.remove();
  }
}

const [notes, queries] = ["corpus.jsonl", "queries.jsonl"].map(readRows);
const answers = [...new Set(queries.map(({ scope }) => scope))].flatMap((scope) =>
  answer(...[notes, queries].map((rows) => rows.filter((row) => row.scope === scope))),
);
const wanted = answers.filter((one) => one.wanted);
const unwanted = answers.filter((one) => !one.wanted);
const mean = (rows, value) => Number((rows.reduce((sum, row) => sum + Number(value(row)), 0) / rows.length).toFixed(3));

console.table({
  "search, hit@1": mean(wanted, ({ rank }) => rank === 1),
  "search, hit@5": mean(wanted, ({ rank }) => rank <= 5),
  "search, MRR@10": mean(wanted, ({ rank }) => 1 / rank),
  "hook, hit rate": mean(wanted, ({ injected }) => injected.includes(true)),
  "hook, false injections": unwanted.length > 0 ? mean(unwanted, ({ injected }) => injected.length > 0) : "none asked",
});
