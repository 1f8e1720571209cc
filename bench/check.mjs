// Times `mem check`, to show that it grows in line with the store.
// Usage: npm run build && node bench/check.mjs [memories...]
import fs from "node:fs";
import path from "node:path";
import { words } from "./made-up.mjs";
import { createStore, ENTRY, median, sizesWanted } from "./store.mjs";

/** Each memory names a file and a glob, and every fifth has a link. */
function memory(_, n) {
  const header = `---\nid: m${n}\nfiles: [src/f${n}.ts, "src/f${n}.*"]\n---\n`;
  return `${header}# ${words(7)}\n\n${words(60)}${n % 5 ? "" : " [[n0]]"}\n`;
}

function measure(size) {
  const store = createStore(Array.from({ length: size }, memory));
  try {
    fs.mkdirSync(path.join(store.root, "src"));
    for (let n = 0; n < size; n++) fs.writeFileSync(path.join(store.root, `src/f${n}.ts`), "");
    return { memories: size, ms: Math.round(median(Array.from({ length: 3 }, () => store.node([ENTRY, "check"]).ms))) };
  } finally {
    store.remove();
  }
}

console.table(sizesWanted().map(measure));
