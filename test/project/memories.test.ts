import { expect, test } from "vitest";
import { readStore } from "../../src/store/read.ts";
import { PROJECT } from "../support/world.ts";

test("this project's own memories load, each with an id and a gist", () => {
  const { memories, problems } = readStore({ root: PROJECT });
  expect(problems).toEqual([]);
  expect(memories.length).toBeGreaterThan(0);
  expect(memories.filter(({ id, gist }) => !id || !gist)).toEqual([]);
});
