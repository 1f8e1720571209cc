// A choice between ways of doing something. The user's word is enough; the agent has to give its reason.
import type { Message } from "../conversation.ts";
import { anyOf, HEDGE, NAMES_CODE, opening, PASSING, REASON, total } from "../cues.ts";
import { type Finding, findingOf, POINTS } from "../finding.ts";
import { blanked } from "../sentences.ts";
import { explains, isQuestion, neighbour, standsAlone, withoutFiller } from "../statement.ts";

const SETTLED = opening(
  "we(?:'ve| have)?(?: just| now| recently| all)? (?:moved|switched|migrated) (?:\\S+ ){0,4}?(?:from|to|off|away)",
  "we(?:'re| are) (?:now using|moving|switching|migrating|going with|sticking with|standardi[sz]ing on|dropping)",
  "(?:we|I|the team)(?:'ve| have| has)? (?:decided|agreed|chose|chosen|settled on|went with|standardi[sz]ed on)",
  "we (?:now use|no longer|stopped using|replaced \\S+ with|(?:don't|do not) use .{1,40} any ?more)",
  "(?:the )?decision(?= is|:)",
);
const ADOPTS = opening("let'?s (?:migrate|switch|standardi[sz]e) (?:over )?(?:to|on|from)");
const PICKS = opening("(?:let'?s|we'll|we will|we should) (?:just )?(?:use|go with|stick with|keep|store)|we use");
const ALTERNATIVE = anyOf("instead of|rather than|in favou?r of|(?<=, )not");
const LABEL = opening("(?:the )?(?:design |key )?decision(?: is(?: to| that)?|(?=:))|let'?s");

const CHOSE = anyOf(
  "(?:I|we)(?:'ve| have)? (?:chose|chosen|decided|went with|opted|picked|settled on)|was chosen",
  "(?:intentional|deliberate)(?:ly)?|on purpose|^decision",
);
const DECISION_HEADING = anyOf("decisions?|rationale|trade-?offs?");

export function userDecisionsIn(message: Message): Finding[] {
  const { sentences } = message;
  return sentences.flatMap((sentence, at): Finding[] => {
    const text = withoutFiller(sentence.text);
    const words = blanked(text);
    const isArgued = PICKS.test(words) && (REASON.test(words) || (ALTERNATIVE.test(words) && !/^let/i.test(words)));
    if (!SETTLED.test(words) && !ADOPTS.test(words) && !isArgued) return [];
    const claim = text.replace(LABEL, "");
    if (isQuestion(sentence) || PASSING.test(words) || /\bbranch\b/.test(words) || !standsAlone(claim, 3)) return [];
    const next = neighbour(sentences, at, 1);
    const more = next && !isQuestion(next) && REASON.test(next.words) ? [next] : [];
    const points = SETTLED.test(words) ? POINTS.ordered : POINTS.stated;
    return [findingOf(message, [sentence, ...more], { type: "decision", claim, points })];
  });
}

export function agentDecisionsIn(message: Message): Finding[] {
  const { sentences } = message;
  return sentences.flatMap((sentence, at): Finding[] => {
    const { words, block } = sentence;
    const [chose, compares] = [CHOSE.test(words), ALTERNATIVE.test(words)];
    if ((!chose && !compares) || !explains(sentence)) return [];
    const claim = withoutFiller(sentence.text).replace(LABEL, "");
    if (!standsAlone(claim, 6) || claim.endsWith(":") || HEDGE.test(words) || PASSING.test(words)) return [];
    const next = neighbour(sentences, at, 1);
    const more = next && explains(next) && (REASON.test(next.words) || /^th(?:is|at) /i.test(next.words)) ? [next] : [];
    const points = total([
      [2.5, chose],
      [1.5, compares],
      [2, REASON.test(words) || more.length > 0],
      [1, DECISION_HEADING.test(block.heading)],
      [0.5, NAMES_CODE.test(words)],
      [-1.5, /\byour?\b/i.test(words)],
    ]);
    return [findingOf(message, [sentence, ...more], { type: "decision", claim, points })];
  });
}
