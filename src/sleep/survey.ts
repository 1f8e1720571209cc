// Where things stand: which proposals are open, and what became of the others. It only reads.
import fs from "node:fs";
import type { Settings } from "../config/load.ts";
import { listCommits } from "../git/objects.ts";
import { forkPoint, hasCommit, isAncestor } from "../git/refs.ts";
import type { Store } from "../store/locate.ts";
import { readMemory } from "../store/read.ts";
import { type Branches, findBranches, mainCommits } from "./branches.ts";
import { type Decline, declineOf, isSameProposal, readDeclines } from "./declines.ts";
import { type BranchProposal, type History, readHistory } from "./history.ts";
import { type Known, readKnown } from "./known.ts";
import { type Landed, readLanded } from "./landed.ts";
import { type Ledger, readLedger, type Tracked } from "./ledger.ts";
import { isUpkeep, keyOf, memoryIn, type Proposal } from "./proposal.ts";
import type { SleepPullRequest } from "./publish.ts";
import { deletedMemories, refusedInPullRequests } from "./refusals.ts";

/** What a run has just learned from the remote. */
export interface News {
  fetched: boolean;
  pullRequests?: SleepPullRequest[];
}

export interface Survey {
  store: Store;
  branches: Branches;
  history: History;
  /** As it should be saved, but for the branch, which `writeBranch` fills in. */
  ledger: Ledger;
  open: BranchProposal[];
  /** Declined, and still to be taken off the branch. */
  leaving: BranchProposal[];
  /** The branch's commits that the remote has. */
  published: Set<string>;
  /** The last commit that must never be rewritten, because a human made it. */
  humanCommit?: string;
  /** Never reviewed, and lost with an earlier clone. */
  orphans: Proposal[];
  declines: Decline[];
  /** Those of `declines` that this survey inferred. */
  refusals: Decline[];
  /** Reads the whole store, once, when first asked. */
  known(): Known;
}

const cloneId = ({ commonDir }: Store): string => String(fs.statSync(commonDir).birthtimeMs);

function tipOf({ sleep }: Branches, ledger: Ledger): string | undefined {
  // The remote keeps a branch after mem has finished with it.
  const isFinished = sleep.remote === ledger.pushed && !ledger.tip;
  return sleep.local ?? (isFinished ? undefined : sleep.remote);
}

/** The branch's commits that `head` also has. */
function commitsUpTo(root: string, head: string | undefined, { commits, fork }: History): Set<string> {
  return new Set(head && commits.length ? listCommits(root, [head, `^${fork ?? head}`]).map(({ id }) => id) : []);
}

/** The part of the branch whose review has ended on the remote, and how a proposal in it was refused. */
function endedPart(
  { sleep }: Branches,
  ledger: Ledger,
  news: News,
  ended: SleepPullRequest[],
): { head?: string; how: Decline["how"] } {
  const isOurs = ({ branch }: SleepPullRequest): boolean => branch === sleep.name;
  const isReopened = news.pullRequests?.some((request) => isOurs(request) && request.state === "open");
  const [latest] = isReopened ? [] : ended.filter(isOurs).sort((a, b) => b.number - a.number);
  const deletedAt = news.fetched && !sleep.remote ? ledger.pushed : undefined;
  const how = !latest ? "branch-deleted" : latest.state === "closed" ? "pr-closed" : "file-deleted";
  return { head: deletedAt ?? latest?.head, how };
}

/** A correction also retires the memories that it deletes. */
function acceptedKeys(proposal: Proposal): string[] {
  const deleted = proposal.changes.filter(({ after }) => after === undefined);
  return [keyOf(proposal), ...deleted.map(({ path, before }) => `retire:${memoryIn(path, before)?.id ?? path}`)];
}

function lastHumanCommit(
  history: History,
  ended: Set<string>,
  isAllMerged: boolean,
  landed: Landed,
): string | undefined {
  const human = history.commits.findLast(({ id, isHuman }) => isHuman && !ended.has(id));
  const touched = new Set(
    history.commits.flatMap(({ isHuman, changes }) => (isHuman ? changes.map(({ path }) => path) : [])),
  );
  // After a squash, the human's commit is in no other branch, though all of its work is.
  const isSquashed = isAllMerged && history.net.every((change) => !touched.has(change.path) || landed.hasBlob(change));
  return isSquashed ? undefined : human?.id;
}

/** An `earlier` survey saves reading the store again, if no branch but the sleep branch has moved since. */
export function takeSurvey(
  store: Store,
  settings: Settings,
  news: News = { fetched: false },
  earlier?: Survey,
): Survey {
  const { root } = store;
  const before = readLedger(store);
  const branches = findBranches(store, settings, before);
  const existing = (commit?: string): string[] => (commit && hasCommit(root, commit) ? [commit] : []);
  const history = readHistory(root, tipOf(branches, before), [...mainCommits(branches), ...existing(before.fork)]);
  let memories: Known | undefined;
  const known = (): Known => {
    const isUnmoved =
      earlier && String([earlier.branches.base, earlier.branches.others]) === String([branches.base, branches.others]);
    memories ??= isUnmoved ? earlier.known() : readKnown(store, branches);
    return memories;
  };

  const [first, second] = [...existing(before.since), ...(history.commits[0]?.parents.slice(0, 1) ?? [])];
  const since = first && second ? forkPoint(root, first, [second]) : first;
  const landed = readLanded(root, [...mainCommits(branches), ...branches.others], since);

  const requests = news.pullRequests ?? [];
  // A merge that has not been fetched yet would look like a refusal.
  const endedRequests = requests.filter(
    ({ state, number }) =>
      (state === "closed" || (state === "merged" && news.fetched)) && !before.noted.includes(`pr:${number}`),
  );
  const end = endedPart(branches, before, news, endedRequests);
  const ended = commitsUpTo(root, end.head, history);

  const accepted = new Set(before.accepted);
  const recorded = readDeclines(store);
  const refusals: Decline[] = [];
  const isDeclined = (proposal: Proposal): boolean =>
    [...recorded, ...refusals].some((decline) => isSameProposal(decline, proposal));
  const refuse = (decline: Decline): void => {
    if (!isDeclined(decline)) refusals.push(decline);
  };
  const isAccepted = (proposal: Proposal, hasLeft: boolean): boolean => {
    const taken = landed.has(proposal) || (hasLeft && landed.touches(proposal));
    if (taken) for (const key of acceptedKeys(proposal)) accepted.add(key);
    return taken;
  };

  const unmerged = history.proposals.filter((proposal) => !isAccepted(proposal, ended.has(proposal.commit)));
  for (const proposal of unmerged) if (ended.has(proposal.commit)) refuse(declineOf(proposal, end.how));
  const deleted = history.deleted.filter((proposal) => !isAccepted(proposal, false));
  for (const proposal of deleted)
    if (!before.noted.includes(proposal.commit)) refuse(declineOf(proposal, "file-deleted"));

  const onBranch = new Set([...history.proposals, ...history.deleted].map(keyOf));
  const isNewClone = before.tip !== undefined && before.clone !== cloneId(store) && !hasCommit(root, before.tip);
  const [unsettled, orphans]: [Tracked[], Proposal[]] = [[], []];
  for (const proposal of [...before.open, ...before.unsettled]) {
    if (onBranch.has(keyOf(proposal)) || isAccepted(proposal, true)) continue;
    const isInWorkTree = !isUpkeep(proposal) && readMemory(store, proposal.path).memory?.id === proposal.id;
    if (isNewClone) orphans.push(...(proposal.published ? [] : [proposal]));
    else if (isInWorkTree || (proposal.published && branches.remote && !news.fetched)) unsettled.push(proposal);
    else refuse(declineOf(proposal, proposal.published ? end.how : "branch-deleted"));
  }

  const deletions = deletedMemories(root, mainCommits(branches), { ...before, accepted: [...accepted] }, known);
  for (const key of deletions.retired) accepted.add(key);
  const openRequests = requests.filter(({ state }) => state === "open");
  for (const decline of [
    ...deletions.refused,
    ...refusedInPullRequests(endedRequests, openRequests, [...accepted], known),
  ])
    refuse(decline);

  const open = unmerged.filter((proposal) => !isDeclined(proposal));
  const halfDeleted = deleted.flatMap(({ remains, ...proposal }) =>
    remains.length ? { ...proposal, changes: remains } : [],
  );
  const { remote: remoteTip } = branches.sleep;
  const isTakenIn = remoteTip && history.tip && isAncestor(root, remoteTip, history.tip);
  const isAllMerged = open.length === 0 && unmerged.length < history.proposals.length;
  return {
    store,
    branches,
    history,
    open,
    leaving: [...unmerged.filter(isDeclined), ...halfDeleted],
    published: commitsUpTo(root, remoteTip, history),
    humanCommit: lastHumanCommit(history, ended, isAllMerged, landed),
    orphans,
    declines: [...recorded, ...refusals],
    refusals,
    known,
    ledger: {
      ...before,
      clone: cloneId(store),
      pushed: isTakenIn ? remoteTip : news.fetched && !remoteTip ? undefined : before.pushed,
      unsettled,
      since,
      accepted: [...accepted],
      noted: [
        ...new Set([
          ...before.noted,
          ...deleted.map(({ commit }) => commit),
          ...endedRequests.map(({ number }) => `pr:${number}`),
        ]),
      ],
      scanned: mainCommits(branches),
      askedForge: before.askedForge || news.pullRequests !== undefined,
    },
  };
}
