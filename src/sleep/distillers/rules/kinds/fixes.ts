// A cause, together with what put it right.
import { head } from "../../../../util/text.ts";
import type { Exchange } from "../conversation.ts";
import { anyOf, total } from "../cues.ts";
import { errorIn, type Recovery, recoveriesIn } from "../failures.ts";
import { type Finding, findingOf, POINTS } from "../finding.ts";
import { explains, standsAlone, withoutFiller } from "../statement.ts";
import { diagnosesIn } from "./diagnosis.ts";
import { namesRemedy, remedyFor, remedyIn } from "./remedy.ts";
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

export function fixesIn(exchange: Exchange, next: Exchange | undefined): Finding[] {
  const { prompt, replies, calls } = exchange;
  const recoveries = recoveriesIn(exchange).slice(-MAX_RECOVERIES);
  const reported = head(prompt?.turn.text ?? "", MAX_PROMPT);
  const [isTrouble, reportedError] = [TROUBLE.test(reported), errorIn(reported)];
  const lastEdit = calls.findLast(({ edits }) => edits)?.index ?? -1;

  const diagnosed = replies.flatMap((message, reply) =>
    diagnosesIn(message).flatMap(({ at, ...diagnosis }): Finding[] => {
      if (diagnosis.points + CIRCUMSTANCES < POINTS.supporting) return [];
      const remedy = remedyFor(diagnosis, at, replies.slice(reply + 1, reply + 10));
      const recovery = recoveries.findLast(({ failedAt }) => failedAt < message.index);
      const circumstances = total([
        [1, isTrouble || recovery !== undefined],
        [1, remedy !== undefined],
        [0.5, reply === replies.length - 1 || message.index < lastEdit],
      ]);
      const error = recovery?.error ?? reportedError;
      return [{ ...diagnosis, points: diagnosis.points + circumstances, remedy, error, edited: recovery?.edited }];
    }),
  );
  const explainedAt = diagnosed.findLast(({ points }) => points >= POINTS.enough)?.message.index ?? -1;
  const findings = [
    ...diagnosed,
    ...(explainedAt >= 0 ? [] : [...pairedWith(recoveries.at(-1), exchange), ...repairsIn(exchange)]),
  ];
  if (findings.length === 0) return [];
  const isRetracted = retractionsIn(exchange, next);
  // The command failed again after it, and the agent then found another cause.
  const didNotWork = ({ message: { index } }: Finding): boolean =>
    recoveries.some(
      ({ failedAt, lastFailedAt }) => failedAt < index && index < lastFailedAt && lastFailedAt < explainedAt,
    );
  return findings.filter(
    (finding) => !isRetracted(finding.message.index, finding.sentences.at(-1)?.start ?? 0) && !didNotWork(finding),
  );
}
