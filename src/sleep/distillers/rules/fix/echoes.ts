// The agent often gives a cause in one place and its mechanism in another, with no cue at all. Both are evidence.
import { tellingTerms } from "../../../../recall/statement.ts";
import type { Message } from "../conversation.ts";
import { HEDGE } from "../cues.ts";
import type { Finding, Passage } from "../finding.ts";
import { explains } from "../statement.ts";

const MAX_ECHOES = 2;
/** How many sentences of a reply are compared, and how many replies on either side of a finding. */
const NEARBY = { sentences: 12, replies: 4 };
/** A sentence echoes a finding when it shares this many terms with it, and they are this share of its own. */
const SHARED = { terms: 4, share: 0.3 };

/** The sentences of nearby replies that say most nearly what the finding says. */
export function echoesOf(finding: Finding, replies: Message[], isWrong: (passage: Passage) => boolean): Passage[] {
  const said = new Set(tellingTerms(finding.prose.join(" ")));
  const at = replies.indexOf(finding.message);
  const nearby = replies.slice(Math.max(0, at - NEARBY.replies), at + NEARBY.replies + 1);
  const echoes = nearby.flatMap((message) =>
    message.sentences.slice(0, NEARBY.sentences).flatMap((sentence) => {
      if (finding.sentences.includes(sentence) || !explains(sentence) || HEDGE.test(sentence.words)) return [];
      const terms = [...new Set(tellingTerms(sentence.text))];
      const shared = terms.filter((term) => said.has(term)).length;
      const passage = { message, sentences: [sentence], prose: [sentence.text] };
      return shared >= SHARED.terms && shared >= terms.length * SHARED.share && !isWrong(passage)
        ? [{ passage, shared }]
        : [];
    }),
  );
  return echoes
    .sort((a, b) => b.shared - a.shared)
    .slice(0, MAX_ECHOES)
    .map(({ passage }) => passage);
}
