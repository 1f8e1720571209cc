import fs from "node:fs";
import path from "node:path";

/** A path inside the installed package. This code runs from `dist/`, and in tests from `src/util/`. */
function packagePath(...parts: string[]): string {
  const up = path.basename(import.meta.dirname) === "dist" ? ".." : "../..";
  return path.resolve(import.meta.dirname, up, ...parts);
}

/** The file that `node` runs to start mem. */
export const entryFile = (): string => packagePath("dist", "mem.cjs");

export const packageVersion = (): string => JSON.parse(fs.readFileSync(packagePath("package.json"), "utf8")).version;

/** A file of `templates/` with each `{{name}}` filled in. Values are inserted once and never read as template. */
export function renderTemplate(name: string, values: Record<string, string> = {}): string {
  const template = fs.readFileSync(packagePath("templates", name), "utf8");
  return template.replace(/\{\{(\w+)\}\}/g, (placeholder, key: string) => values[key] ?? placeholder);
}
