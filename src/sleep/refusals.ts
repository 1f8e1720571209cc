// Refusals that happened away from this clone's sleep branch. They are all that a fresh clone can learn from.
import { listCommits, readBlobs } from "../git/objects.ts";
import { isExpired, isMemoryPath, type Memory, namesOf, STORE_FOLDER } from "../store/memory.ts";
import { dayOf } from "../util/text.ts";
import { type Decline, declineOf } from "./declines.ts";
import type { Known } from "./known.ts";
import type { Ledger } from "./ledger.ts";
import { readCommit } from "./message.ts";
import { describeChanges, isUpkeep, keyOf, memoryIn, type Summary } from "./proposal.ts";
import type { SleepPullRequest } from "./publish.ts";
import { movesOf } from "./upkeep.ts";

const retirementOf = ({ id, path }: Pick<Memory, "id" | "path">): string => `retire:${id ?? path}`;

/** The memories deleted on the default branch since the last look: by a human, or as mem's own retirements. */
export function deletedMemories(
  root: string,
  tips: string[],
  ledger: Ledger,
  known: () => Known,
): { refused: Decline[]; retired: string[] } {
  const range = [...tips, ...ledger.scanned.map((commit) => `^${commit}`)];
  const isScanned = tips.every((tip) => ledger.scanned.includes(tip));
  const commits = isScanned ? [] : listCommits(root, range, [STORE_FOLDER], ["--diff-filter=D"]);
  const deletions = commits.flatMap((commit) =>
    commit.changes
      .filter(({ path }) => isMemoryPath(path))
      .map((change) => ({ ...change, byMem: readCommit(commit).kind })),
  );
  const [refused, retired]: [Decline[], string[]] = [[], []];
  if (deletions.length === 0) return { refused, retired };

  const texts = readBlobs(
    root,
    deletions.map(({ before }) => before),
  );
  const gone = deletions.flatMap(({ path, before = "", byMem }) => {
    const memory = memoryIn(path, texts.get(before));
    return memory ? { memory, source: texts.get(before), byMem } : [];
  });
  const { memories } = known();
  const present = new Set(memories.flatMap(({ id, path, title, text }) => [id ?? path, title, text]));
  const replaced = new Set([...memories, ...gone.map(({ memory }) => memory)].flatMap(({ supersedes }) => supersedes));
  const moveOf = movesOf(
    root,
    tips[0] ?? "",
    gone.map(({ memory }) => memory),
  );
  const hasLostItsFiles = ({ files }: Memory): boolean =>
    files.length > 0 && files.every((entry) => moveOf(entry) && !moveOf(entry)?.to);

  for (const { memory, source, byMem } of gone) {
    const wasMoved = memory.id
      ? present.has(memory.id)
      : [memory.path, memory.title, memory.text].some((part) => present.has(part));
    if (wasMoved || byMem === "withdrawal") continue;
    // A squash drops mem's trailer, so a retirement is also known by its cause.
    const hadCause =
      memory.done ||
      isExpired(memory, dayOf()) ||
      namesOf(memory).some((name) => replaced.has(name)) ||
      hasLostItsFiles(memory);
    if (byMem || hadCause || ledger.accepted.includes(retirementOf(memory))) retired.push(retirementOf(memory));
    else refused.push(declineOf(describeChanges([{ path: memory.path, after: source }]), "memory-deleted"));
  }
  return { refused, retired };
}

/** What ended pull requests proposed and the default branch never got. */
export function refusedInPullRequests(
  ended: SleepPullRequest[],
  open: SleepPullRequest[],
  accepted: string[],
  known: () => Known,
): Decline[] {
  if (ended.length === 0) return [];
  const stillOpen = new Set(open.flatMap(({ proposals }) => proposals.map(keyOf)));
  const present = new Set(known().memories.flatMap(({ id, path, supersedes }) => [id ?? path, ...supersedes]));
  const wasTaken = (proposal: Summary, merged: boolean): boolean => {
    if (accepted.includes(keyOf(proposal)) || stillOpen.has(keyOf(proposal))) return true;
    if (isUpkeep(proposal)) return merged;
    return accepted.includes(retirementOf(proposal)) || present.has(proposal.id ?? "") || present.has(proposal.path);
  };
  return ended.flatMap(({ state, proposals }) =>
    proposals
      .filter((proposal) => !wasTaken(proposal, state === "merged"))
      .map((proposal) => declineOf(proposal, state === "merged" ? "file-deleted" : "pr-closed")),
  );
}
