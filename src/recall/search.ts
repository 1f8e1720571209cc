import MiniSearch from "minisearch";
import type { Place, Store } from "../store/locate.ts";
import { isExpired, type Memory, namesOf, type Problem } from "../store/memory.ts";
import { readStore } from "../store/read.ts";
import { dayOf } from "../util/text.ts";
import { termsOf } from "./terms.ts";

export interface SearchHit {
  store: Store;
  memory: Memory;
  score: number;
}

export interface SearchOptions {
  limit: number;
  type?: string;
  tag?: string;
  /** Expired, superseded and done memories too. */
  all?: boolean;
}

export function rankMemories(memories: Memory[], query: string, all = false) {
  const engine = new MiniSearch({ fields: ["title", "text"], tokenize: termsOf, processTerm: (term) => term });
  const replaced = new Set(memories.flatMap((memory) => memory.supersedes));
  engine.addAll(
    memories.map(({ title, text, tags, keywords }, id) => ({
      id,
      title,
      text: [text, ...tags, ...keywords].join(" "),
    })),
  );
  return engine.search(query, { boost: { title: 2 } }).flatMap(({ id, score, queryTerms }) => {
    const memory = memories[id] as Memory;
    const isOver = memory.done || isExpired(memory, dayOf()) || namesOf(memory).some((name) => replaced.has(name));
    return all || !isOver ? [{ memory, score, shared: queryTerms.length }] : [];
  });
}

export async function searchMemories(
  place: Place,
  query: string,
  { limit, type, tag, all }: SearchOptions,
): Promise<{ hits: SearchHit[]; problems: Problem[] }> {
  const stores = place.personal && place.store.kind === "project" ? [place.store, place.personal] : [place.store];
  const read = stores.map((store) => ({ store, ...readStore(store) }));
  const hits = read
    .flatMap(({ store, memories }) =>
      rankMemories(memories, query, all).map(({ memory, score }) => ({ store, memory, score })),
    )
    .filter(({ memory }) => (!type || memory.type === type) && (!tag || memory.tags.includes(tag)))
    .sort((a, b) => b.score - a.score);
  return { hits: hits.slice(0, limit), problems: read.flatMap(({ problems }) => problems) };
}
