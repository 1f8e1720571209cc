import type { Command } from "commander";
import type { BranchProposal } from "../../sleep/branch/history.ts";
import { type Survey, takeSurvey } from "../../sleep/branch/survey.ts";
import { keepAsPersonal, rewordProposal } from "../../sleep/decide.ts";
import { mergeProposals } from "../../sleep/merge.ts";
import { isUpkeep, keyOf, type Proposal } from "../../sleep/proposal.ts";
import { replay } from "../../sleep/replay.ts";
import { createPersonalStore } from "../../store/create.ts";
import { describeError, MemError } from "../../util/errors.ts";
import { advice } from "../advice.ts";
import { choose, confirm, isInteractive } from "../ask.ts";
import { type Context, examples, JSON_OPTION, openContext, PERSONAL_OPTION } from "../context.ts";
import { bold, dim, print, printJson, warn } from "../output.ts";
import { declineAndWarn } from "./decline.ts";
import { editProposal } from "./edit.ts";
import { printAfterMerge, withProposals } from "./merge.ts";
import { proposalJson } from "./report.ts";
import { showProposal } from "./show.ts";

const OUTCOMES = { accept: "accepted", decline: "declined", "keep as personal": "kept as personal", skip: "skipped" };
type Choice = keyof typeof OUTCOMES | "edit" | "quit";

function choicesFor({ store }: Context, proposal: Proposal): Choice[] {
  const canEdit = proposal.action !== "retire";
  const canKeep = store.kind === "project" && !isUpkeep(proposal);
  const all: (Choice | false)[] = [
    "accept",
    canEdit && "edit",
    "decline",
    canKeep && "keep as personal",
    "skip",
    "quit",
  ];
  return all.filter((choice) => choice !== false);
}

/** The lock is not held while a person thinks, so the proposal may have changed since it was shown. */
function decide(
  context: Context,
  shown: Proposal,
  act: (survey: Survey, proposal: BranchProposal) => Promise<unknown>,
): Promise<void> {
  return withProposals(context, async (survey) => {
    const proposal = survey.open.find((open) => keyOf(open) === keyOf(shown) && open.text === shown.text);
    if (!proposal) {
      throw new MemError({
        code: "branch-moved",
        message: `${shown.path} changed while you were reading it.`,
        hint: "Review it again.",
      });
    }
    await act(survey, proposal);
  });
}

/** Gives whether the proposal is settled. */
async function carryOut(context: Context, shown: Proposal, choice: Choice): Promise<boolean> {
  const { store, settings } = context;
  if (choice === "accept")
    await decide(context, shown, (survey, proposal) => mergeProposals(survey, settings, [proposal]));
  else if (choice === "decline") await decide(context, shown, (survey, proposal) => declineAndWarn(survey, [proposal]));
  else if (choice === "edit") {
    await editProposal(store, shown, (text) =>
      decide(context, shown, (survey, proposal) => rewordProposal(survey, proposal, text)),
    );
  } else if (choice === "keep as personal") {
    if (!context.personal && !(await confirm("You have no personal store yet. Make one?", true))) return false;
    context.personal ??= createPersonalStore().store;
    const { personal } = context;
    await decide(context, shown, async (survey, proposal) => {
      print(
        dim(
          `Kept in ${personal.root}/${await keepAsPersonal(personal, { ...settings, "sleep.baseBranch": "" }, proposal)}`,
        ),
      );
      await declineAndWarn(survey, [proposal], "kept-personal");
    });
  }
  return choice !== "edit";
}

/** Asks about one proposal until it is settled. Each answer takes effect at once, so stopping loses none. */
async function reviewOne(context: Context, first: Proposal, show: (proposal: Proposal) => void): Promise<Choice> {
  for (let proposal: Proposal | undefined = first; proposal; ) {
    show(proposal);
    const choice = await choose("Your call:", choicesFor(context, proposal), "skip");
    try {
      if (await carryOut(context, proposal, choice)) return choice;
    } catch (error) {
      const { code, message, hint } = describeError(error);
      if (code === "cancelled" || code === "internal") throw error;
      warn(`${message} ${hint}`);
    }
    print();
    proposal = takeSurvey(context.store, context.settings).open.find((open) => keyOf(open) === keyOf(first));
  }
  return "skip";
}

async function review(context: Context, json: boolean): Promise<void> {
  const survey = isInteractive()
    ? await withProposals(context, async (taken) => taken)
    : takeSurvey(context.store, context.settings);
  const { open } = survey;
  const replays = replay(survey, open);
  const shower = (i: number) => (proposal: Proposal) => {
    const isEdited = proposal.text !== open[i]?.text;
    showProposal(
      proposal,
      `[${i + 1}/${open.length}]`,
      (isEdited ? replay(survey, [proposal]) : replays).get(proposal.path),
    );
  };
  if (json) {
    const detailed = (proposal: Proposal): object => ({
      ...proposalJson(proposal),
      changes: proposal.changes,
      replay: replays.get(proposal.path),
    });
    return printJson({ branch: open.length ? survey.branches.sleep.name : null, proposals: open.map(detailed) });
  }
  if (open.length === 0) return print(advice("No proposals are open. To make some: mem sleep run"));
  if (!isInteractive() || !process.stdout.isTTY) {
    for (const [i, proposal] of open.entries()) shower(i)(proposal);
    return print(
      advice(
        `Take all: ${bold("mem sleep merge --yes")}. Take one: mem sleep merge <path>. Refuse one: mem sleep decline <path>`,
      ),
    );
  }

  const choices: Choice[] = [];
  for (const [i, proposal] of open.entries()) {
    choices.push(choices.includes("quit") ? "quit" : await reviewOne(context, proposal, shower(i)));
    if (!choices.includes("quit")) print();
  }
  const tally = Object.entries(OUTCOMES).flatMap(([choice, outcome]) => {
    const number = choices.filter((made) => (made === "quit" ? "skip" : made) === choice).length;
    return number ? `${number} ${outcome}` : [];
  });
  print(`${tally.join(", ")}.`);
  if (choices.includes("accept")) printAfterMerge(survey);
}

export function registerReview(sleep: Command): void {
  sleep
    .command("review")
    .description("go through the proposals: accept, edit, decline or skip each")
    .option(...PERSONAL_OPTION)
    .option(...JSON_OPTION)
    .addHelpText(...examples("mem sleep review", "mem sleep review | less"))
    .action(({ json = false }: { json?: boolean }, command: Command) => review(openContext(command), json));
}
