// Times `mem sleep run` on a large, committed store, as multiples of an empty Node script's time.
// Usage: npm run build && node bench/sleep.mjs [memories...]
import { words } from "./made-up.mjs";
import { createStore, ENTRY, median, sizesWanted } from "./store.mjs";

const memory = (_, n) => `---\nid: m${n}\ncreated: 2026-01-01\n---\n# ${words(7)}\n\n${words(40)}\n\n${words(40)}\n`;

function measure(size) {
  const store = createStore(Array.from({ length: size }, memory));
  try {
    store.git("add", "--all");
    store.git("commit", "--quiet", "--message", "Start");
    const [first, ...later] = Array.from({ length: 6 }, () => store.node([ENTRY, "sleep", "run"]).ms);
    if (store.git("branch", "--list", "sleep/*")) throw new Error("Sleep proposed something from nothing.");
    const oneLesson = store.node([ENTRY, "add", "--propose", "Invoices are numbered per tenant, without gaps."]).ms;
    const bare = median(Array.from({ length: 11 }, () => store.node([store.empty]).ms));
    const ratio = (ms) => Number((ms / bare).toFixed(1));
    return {
      memories: size,
      "bare Node, ms": Math.round(bare),
      "nothing new, first run": ratio(first),
      "nothing new, later": ratio(median(later)),
      "one new lesson": ratio(oneLesson),
    };
  } finally {
    store.remove();
  }
}

console.table(sizesWanted().map(measure));
