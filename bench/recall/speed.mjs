// Times the hook and `mem search` as whole processes, as multiples of an empty Node script's time in the same run.
// Usage: npm run build && node bench/recall/speed.mjs [memories...]
import path from "node:path";
import { random, spell, words } from "../made-up.mjs";
import { createStore, ENTRY, median, PROMPT_HOOK, pathOf, pathsIn, sizesWanted } from "../store.mjs";

const RUNS = 21;
const PASTE_BYTES = 100_000;

/** A log in the store's own words, with a failure now and then. */
function paste() {
  let text = "";
  while (text.length < PASTE_BYTES) text += `\n${random() < 0.02 ? "ERROR" : "INFO"} ${words(8)}`;
  return text;
}

function measure(size) {
  const titles = Array.from({ length: size }, (_, n) => `${words(5)} ${spell(100_000 + n)} ${spell(300_000 + n)}`);
  const store = createStore(
    titles.map((title) => `---\ntype: fact\n---\n# ${title}\n\n${words(40)}\n\n${words(40)}\n`),
  );
  try {
    const { empty } = store;
    const peak = path.join(import.meta.dirname, "peak.cjs");
    const search = (query) => store.node([ENTRY, "search", "--json", "--", query]);
    const hook = (prompt, before = []) =>
      store.node([...before, ...PROMPT_HOOK], JSON.stringify({ session_id: String(random()), prompt }));
    const firstIndex = search("anything").ms;

    const runs = Array.from({ length: RUNS }, () => {
      const n = Math.floor(random() * size);
      const prompt = `what do we know about ${titles[n]}?`;
      const run = { hook: hook(prompt), paste: hook(prompt + paste()), search: search(titles[n]) };
      // Saying nothing would be quick too.
      const missed = Object.values(run).some(({ stdout }) => !pathsIn(stdout).includes(pathOf(n)));
      return { ...run, missed, bare: store.node([empty]) };
    });
    const bare = median(runs.map((run) => run.bare.ms));
    const ratio = (name) => Number((median(runs.map((run) => run[name].ms)) / bare).toFixed(2));
    const extraKilobytes = hook(titles[0], ["-r", peak]).stderr - store.node(["-r", peak, empty]).stderr;
    return {
      memories: size,
      "bare Node, ms": Math.round(bare),
      hook: ratio("hook"),
      "hook, 100 KB pasted": ratio("paste"),
      search: ratio("search"),
      "first index": Math.round(firstIndex / bare),
      "hook's extra MB": Math.round(extraKilobytes / 1024),
      missed: runs.filter((run) => run.missed).length,
    };
  } finally {
    store.remove();
  }
}

console.table(sizesWanted().map(measure));
