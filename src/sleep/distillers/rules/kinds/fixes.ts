// A cause, together with what put it right.
import { head } from "../../../../util/text.ts";
import type { Exchange, Message } from "../conversation.ts";
import { anyOf, total } from "../cues.ts";
import { type Finding, findingOf, type Passage, POINTS } from "../finding.ts";
import { type Diagnosis, diagnosesIn, setsScene } from "../fix/diagnosis.ts";
import { echoesOf } from "../fix/echoes.ts";
import { errorIn, type Recovery, recoveriesIn } from "../fix/failures.ts";
import { actionOf, intendedRemedy, namesRemedy, remedyFor, remedyIn } from "../fix/remedy.ts";
import { retractionsIn } from "../fix/retraction.ts";
import { explains, standsAlone, withoutFiller } from "../statement.ts";

const TROUBLE = anyOf(
  "bugs?|errors?|fail\\w*|broken?|breaks?|crash\\w*|hangs?|flaky|wrong|regression|slow|stuck|lost|missing|fix|debug|why",
  "(?:not|\\w+n't|dont) (?:work|show|load|start|render|run|build)\\w*|issues?|problems?|still",
);
/** "X now does this instead of crashing": the fault and its remedy in one. */
const REPAIR = anyOf(
  "now .{5,200}(?:instead of|rather than) .{0,60}(?:crash|fail|hang|leak|blow|los|overwrit|dropp|silent)\\w*",
);

/** The most that the circumstances of a diagnosis can add to its own points. */
const MOST_SUPPORT = 2.5;
/** How many replies after a diagnosis its remedy can come, other than in the summary. */
const REMEDY_WITHIN = 6;
const MAX_PROMPT = 2000;
const MAX_RECOVERIES = 20;

const symptomOf = ({ command, error }: Recovery): string =>
  `\`${head(command, 80).replaceAll("`", "'")}\` failed${error ? ` with \`${error}\`` : ""}`;

/** Where the agent gives no cause, a failure and what it calls the fix are the lesson. */
function pairedWith(recovery: Recovery | undefined, { replies }: Exchange): Finding[] {
  const summary = replies.at(-1);
  const remedy = summary && remedyIn(summary, 0, namesRemedy);
  if (!recovery?.error || !remedy || remedy.message.index < recovery.passedAt) return [];
  const { error, edited } = recovery;
  const claim = symptomOf(recovery);
  return [{ ...remedy, type: "fix", claim, prose: [claim, ...remedy.prose], points: POINTS.enough, edited, error }];
}

function repairsIn({ replies, calls }: Exchange): Finding[] {
  const summary = replies.at(-1);
  if (!summary || !calls.some(({ edits }) => edits)) return [];
  return summary.sentences.flatMap((sentence) => {
    if (sentence.block.listed || !REPAIR.test(sentence.words) || !explains(sentence)) return [];
    const claim = withoutFiller(sentence.text).replace(/^I .{1,120}, so /, "");
    return standsAlone(claim, 8) ? findingOf(summary, [sentence], { type: "fix", claim, points: POINTS.enough }) : [];
  });
}

/** What happened around a diagnosis. */
interface Circumstances {
  /** The user reported trouble, maybe with an error. */
  isTrouble: boolean;
  reportedError?: string;
  /** The command that was failing at the time. */
  recovery?: Recovery;
  isSummary: boolean;
  /** Files were changed afterwards. */
  isActedOn: boolean;
  /** The replies that may hold the remedy. */
  later: Message[];
}

function weighed(diagnosis: Diagnosis, around: Circumstances): Diagnosis {
  const { recovery, isActedOn } = around;
  const remedy = remedyFor(diagnosis, around.later) ?? (isActedOn ? intendedRemedy(diagnosis) : undefined);
  const support = total([
    [1, around.isTrouble || recovery !== undefined],
    [1, remedy !== undefined],
    [0.5, around.isSummary || isActedOn],
  ]);
  return {
    ...diagnosis,
    claim: remedy && setsScene(diagnosis.claim) ? actionOf(remedy) : diagnosis.claim,
    points: diagnosis.points + support,
    remedy,
    error: recovery?.error ?? around.reportedError,
    edited: recovery?.edited,
  };
}

function diagnosedIn({ prompt, replies, calls }: Exchange, recoveries: Recovery[]): Diagnosis[] {
  const reported = head(prompt?.turn.text ?? "", MAX_PROMPT);
  const trouble = { isTrouble: TROUBLE.test(reported), reportedError: errorIn(reported) };
  const lastEdit = calls.findLast(({ edits }) => edits)?.index ?? -1;
  return replies.flatMap((message, at) => {
    const { index } = message;
    const isSummary = at === replies.length - 1;
    const recovery = recoveries.findLast(
      ({ failedAt, passedAt }) => failedAt < index && (isSummary || index < passedAt),
    );
    const later = isSummary ? [] : [...replies.slice(at + 1, at + 1 + REMEDY_WITHIN), ...replies.slice(-1)];
    const around = { ...trouble, recovery, isSummary, isActedOn: index < lastEdit, later };
    const promising = diagnosesIn(message).filter(({ points }) => points + MOST_SUPPORT >= POINTS.supporting);
    return promising.map((diagnosis) => weighed(diagnosis, around));
  });
}

/** The failing command failed again after it was said, and the agent then came to the `last` diagnosis. */
const isRefuted = ({ message: { index } }: Passage, last: Diagnosis, recoveries: Recovery[]): boolean =>
  recoveries.some(
    ({ failedAt, lastFailedAt }) => failedAt < index && index < lastFailedAt && lastFailedAt < last.message.index,
  );

/** A step on the way to the root cause is not proposed, but it stays as support: it may be an earlier wording. */
function onTheWayTo(last: Diagnosis, diagnosis: Diagnosis, recoveries: Recovery[]): Diagnosis {
  const [said, ended] = [diagnosis.message.index, last.message.index];
  const worked = recoveries.some(({ passedAt }) => said < passedAt && passedAt < ended);
  const isStep = last.isRootCause && said < ended && !worked;
  return isStep ? { ...diagnosis, points: Math.min(diagnosis.points, POINTS.supporting) } : diagnosis;
}

export function fixesIn(exchange: Exchange, next: Exchange | undefined): Finding[] {
  const recoveries = recoveriesIn(exchange).slice(-MAX_RECOVERIES);
  const diagnosed = diagnosedIn(exchange, recoveries);
  const last = diagnosed.findLast(({ points }) => points >= POINTS.enough);
  const findings: Finding[] = last
    ? diagnosed.map((diagnosis) => onTheWayTo(last, diagnosis, recoveries))
    : [...diagnosed, ...pairedWith(recoveries.at(-1), exchange), ...repairsIn(exchange)];
  if (findings.length === 0) return [];

  const isRetracted = retractionsIn(exchange, next);
  const isWrong = (passage: Passage): boolean =>
    isRetracted(passage) || (last !== undefined && isRefuted(passage, last, recoveries));
  const withEchoes = (finding: Finding): Finding =>
    finding.points < POINTS.enough ? finding : { ...finding, restated: echoesOf(finding, exchange.replies, isWrong) };
  return findings.filter((finding) => !isWrong(finding)).map(withEchoes);
}
