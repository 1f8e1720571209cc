// Which stores are read, and which of their memories belong in this project.
import { projectName } from "../git/checkout.ts";
import type { Place, Store } from "../store/locate.ts";
import { knownProjects } from "../store/state.ts";
import type { Index } from "./index/reader.ts";
import { hasWholeWord } from "./whole-word.ts";

export interface Scope {
  store: Store;
  /** It is another project's own store, read because the prompt names that project. */
  visiting: boolean;
  /** Whether a memory's `project` is the one being worked in. */
  isHere(project: string): boolean;
  isNamed(project: string): boolean;
}

export type Bar = "done" | "expired" | "superseded" | "other-project";

export const storesOf = ({ store, personal }: Place): Store[] =>
  personal && store.kind === "project" ? [store, personal] : [store];

/** `prompt` is folded. Without one, nothing of another project is in scope. */
export function scopesOf(place: Place, prompt = ""): Scope[] {
  let ownName: string | undefined;
  const isHere = (project: string): boolean => {
    ownName ??= place.checkout ? projectName(place.checkout).toLowerCase() : "";
    return project.toLowerCase() === ownName;
  };
  const isNamed = (project: string): boolean => hasWholeWord(prompt, project, "-");
  const own = storesOf(place);
  const others = (prompt ? knownProjects() : [])
    .filter(({ name, commonDir }) => commonDir !== place.store.commonDir && isNamed(name) && !isHere(name))
    // Two clones of one project hold the same memories.
    .filter(({ name }, i, named) => named.findIndex((other) => other.name === name && other.open()) === i)
    .flatMap((project) => project.open() ?? []);
  return [...own, ...others].map((store) => ({ store, visiting: !own.includes(store), isHere, isNamed }));
}

/** Why a memory may not be injected, if it may not. */
export function barOf(index: Index, entry: number, scope: Omit<Scope, "store">): Bar | undefined {
  const { project } = index.card(entry);
  const isForeign = project !== undefined && !scope.isHere(project) && !scope.isNamed(project);
  return index.ending(entry) ?? (isForeign ? "other-project" : undefined);
}
