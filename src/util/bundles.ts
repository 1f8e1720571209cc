// Loads one of dist/'s CommonJS bundles with its compiled code kept from an earlier run. Compiling is otherwise a
// third of what a hook adds to Node's own start, and Node 20 has no compile cache of its own.
import fs from "node:fs";
import path from "node:path";
import vm from "node:vm";
import { writePrivate } from "./files.ts";
import { shortHash } from "./hash.ts";
import { memHome } from "./home.ts";

const wrap = (source: Buffer): string => `(function(module,require,__dirname){${source}\n})`;

// V8 trusts what it is handed, and crashes on damaged code. So the file holds the source, then the code twice:
// comparing bytes is native, where a checksum would cost as much as compiling does.
function readCompiled(file: string, source: Buffer): Buffer | undefined {
  try {
    const saved = fs.readFileSync(file);
    const middle = (saved.length + source.length) / 2;
    const code = saved.subarray(source.length, middle);
    return source.equals(saved.subarray(0, source.length)) && code.equals(saved.subarray(middle)) ? code : undefined;
  } catch {
    return undefined;
  }
}

function saveCompiled(file: string, source: Buffer): void {
  // Before any store has been indexed or captured for, nothing is left on the machine.
  const folder = [memHome("cache"), memHome("projects")].find((name) => fs.existsSync(name));
  if (!folder) return;
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    const v8: typeof import("node:v8") = require("node:v8");
    // V8 compiles a function when it is first called, and the next run may call others than this one did.
    v8.setFlagsFromString("--no-lazy");
    const script = new vm.Script(wrap(source), { filename: file });
    v8.setFlagsFromString("--lazy");
    const code = script.createCachedData();
    writePrivate(file, Buffer.concat([source, code, code]));
  } catch {
    // Without it, the next run is a few milliseconds slower.
  }
}

/** Capture runs on every turn, so its code is kept too. The other bundles run too seldom to gain from it. */
const load = (name: string): unknown =>
  name === "./hook-capture.cjs" ? loadBundle("hook-capture.cjs") : require(name);

export function loadBundle<Exports>(name: string): Exports {
  const filename = path.join(import.meta.dirname, name);
  const source = fs.readFileSync(filename);
  const file = memHome("cache", "code-1", `${name}-${shortHash(`${process.version} ${process.arch} ${filename}`)}`);
  const cachedData = readCompiled(file, source);
  const script = new vm.Script(wrap(source), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) process.once("exit", () => saveCompiled(file, source));
  const bundle = { exports: {} };
  script.runInThisContext()(bundle, load, import.meta.dirname);
  return bundle.exports as Exports;
}
