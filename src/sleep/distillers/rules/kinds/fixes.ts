// A cause, together with what put it right.
import { head } from "../../../../util/text.ts";
import type { Exchange } from "../conversation.ts";
import { anyOf, total } from "../cues.ts";
import { errorIn, type Recovery, recoveriesIn } from "../failures.ts";
import { type Finding, findingOf, POINTS } from "../finding.ts";
import { explains, standsAlone, withoutFiller } from "../statement.ts";
import { type Diagnosis, diagnosesIn, setsScene } from "./diagnosis.ts";
import { actionOf, namesRemedy, remedyFor, remedyIn } from "./remedy.ts";
import { retractionsIn } from "./retraction.ts";

const TROUBLE = anyOf(
  "bugs?|errors?|fail\\w*|broken?|breaks?|crash\\w*|hangs?|flaky|wrong|regression|slow|stuck|lost|missing|fix|debug|why",
  "(?:not|\\w+n't|dont) (?:work|show|load|start|render|run|build)\\w*|issues?|problems?|still",
);
/** "X now does this instead of crashing": the fault and its remedy in one. */
const REPAIR = anyOf(
  "now .{5,200}(?:instead of|rather than) .{0,60}(?:crash|fail|hang|leak|blow|los|overwrit|dropp|silent)\\w*",
);

/** The most that the circumstances of a diagnosis can add to its own points. */
const CIRCUMSTANCES = 2.5;
/** How many replies after a diagnosis its remedy can come. */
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

/** The exchange's diagnoses, with their remedies, weighed by what happened around them. */
function diagnosedIn({ prompt, replies, calls }: Exchange, recoveries: Recovery[]): Diagnosis[] {
  const reported = head(prompt?.turn.text ?? "", MAX_PROMPT);
  const [isTrouble, reportedError] = [TROUBLE.test(reported), errorIn(reported)];
  const lastEdit = calls.findLast(({ edits }) => edits)?.index ?? -1;
  return replies.flatMap((message, at) =>
    diagnosesIn(message)
      .filter(({ points }) => points + CIRCUMSTANCES >= POINTS.supporting)
      .map((diagnosis) => {
        const remedy = remedyFor(diagnosis, diagnosis.at, replies.slice(at + 1, at + 1 + REMEDY_WITHIN));
        const isSummary = at === replies.length - 1;
        const recovery = recoveries.findLast(
          ({ failedAt, passedAt }) => failedAt < message.index && (isSummary || message.index < passedAt),
        );
        const circumstances = total([
          [1, isTrouble || recovery !== undefined],
          [1, remedy !== undefined],
          [0.5, isSummary || message.index < lastEdit],
        ]);
        const error = recovery?.error ?? reportedError;
        const claim = remedy && setsScene(diagnosis.claim) ? actionOf(remedy) : diagnosis.claim;
        return {
          ...diagnosis,
          claim,
          points: diagnosis.points + circumstances,
          remedy,
          error,
          edited: recovery?.edited,
        };
      }),
  );
}

/** Of the diagnoses that were made on the way to the last one, keeps those that were borne out. */
function outlasting(diagnosed: Diagnosis[], last: Diagnosis, recoveries: Recovery[]): Finding[] {
  return diagnosed.flatMap((diagnosis) => {
    const [said, ended] = [diagnosis.message.index, last.message.index];
    const failedAgain = recoveries.some(
      ({ failedAt, lastFailedAt }) => failedAt < said && said < lastFailedAt && lastFailedAt < ended,
    );
    if (failedAgain) return [];
    const worked = recoveries.some(({ passedAt }) => said < passedAt && passedAt < ended);
    // It may be an earlier wording of the root cause, so it stays as support.
    return last.isRootCause && said < ended && !worked
      ? { ...diagnosis, points: Math.min(diagnosis.points, POINTS.supporting) }
      : diagnosis;
  });
}

export function fixesIn(exchange: Exchange, next: Exchange | undefined): Finding[] {
  const recoveries = recoveriesIn(exchange).slice(-MAX_RECOVERIES);
  const diagnosed = diagnosedIn(exchange, recoveries);
  const last = diagnosed.findLast(({ points }) => points >= POINTS.enough);
  const findings = last
    ? outlasting(diagnosed, last, recoveries)
    : [...diagnosed, ...pairedWith(recoveries.at(-1), exchange), ...repairsIn(exchange)];
  if (findings.length === 0) return [];
  const isRetracted = retractionsIn(exchange, next);
  return findings.filter(({ message, sentences }) => !isRetracted(message.index, sentences[0]?.start ?? 0));
}
