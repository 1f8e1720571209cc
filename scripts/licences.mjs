import fs from "node:fs";
import path from "node:path";

/** The licence of every package that has a file among the bundled `sources`. */
export function licenceNotices(root, sources) {
  const folders = new Set(sources.flatMap((source) => source.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  const notices = [...folders].sort().map((relative) => {
    const folder = path.resolve(root, relative);
    const { name, version, license } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
    const file = fs.readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? fs.readFileSync(path.join(folder, file), "utf8").trim() : ""}\n`;
  });
  return notices.join(`\n${"-".repeat(80)}\n\n`);
}
