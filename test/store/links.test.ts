import { expect, test } from "vitest";
import { findLinks } from "../../src/store/links.ts";

test("links are found with their lines, outside code, quotes and the header", () => {
  const text = [
    "---\nsupersedes: [[header]]\n---",
    "See [a](../fact/a%20b.md#top), [[b#Part|the other]] and [web](https://example.com).",
    "`[[code]]`, ![[picture.png]] and if [[ -f x ]].",
    "```\n[c](fenced.md)\n```",
    "## Evidence\n> [[quoted]]",
  ].join("\r\n");
  expect(findLinks(text)).toEqual([
    { kind: "link", target: "../fact/a b.md", line: 4 },
    { kind: "wikilink", target: "b", line: 4 },
  ]);
});

test.each([">", "- ", "*a ", "[", "[a](", "<!--"])("deep nesting of %j does not hide the link after it", (mark) => {
  expect(findLinks(`x\n\n${mark.repeat(10_000)} -->\n\n[[after]]\n`)).toMatchObject([{ target: "after" }]);
});
