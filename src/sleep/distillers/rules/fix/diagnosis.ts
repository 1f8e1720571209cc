// A sentence in which the agent says why something went wrong.
import type { Message } from "../conversation.ts";
import { anyOf, CONSEQUENCE, CONTRAST, HEDGE, NAMES_CODE, SLIP, total } from "../cues.ts";
import type { Finding } from "../finding.ts";
import { blanked, type Sentence } from "../sentences.ts";
import { dangles, explains, neighbour, standsAlone, withList, withoutFiller, wordCount } from "../statement.ts";
import { ACQUITS, ANNOUNCEMENT, BLAMES, LEAD_IN, MISBEHAVES, NAMES_CAUSE, ROOT_CAUSE, USED_TO } from "./fault-cues.ts";
import { namesRemedy } from "./remedy.ts";

export interface Diagnosis extends Finding {
  /** Where its first sentence stands among the message's. */
  at: number;
  /** The agent called it the root cause. */
  isRootCause: boolean;
}

const NOT_WHAT_HAPPENED = anyOf("would|will|should|now|you|your");
const PROGRESS_REPORT = anyOf("I|I've|you|fixed|pushed|pass(?:es)?|green");

/** Words before a colon or a dash that only name what the rest explains. */
const LABEL = /^(?:[^\s`:—–]+ ){0,3}[^\s`:—–]+(?::| [—–-]) (?=(?:\S+ ){6})/;
/** The same for a longer run-up without code, when what follows the dash opens with code. */
const RUN_UP = /^[^`—]{10,100} — (?=`(?:\S+ ){6})/;
/** For this many sentences after a fault is announced, the agent is taken to be explaining it. */
const EXPLANATION_LENGTH = 6;

const announces = (words: string): boolean =>
  wordCount(words) <= 14 && ANNOUNCEMENT.test(words) && !ACQUITS.test(words);

/** What introduces the sentence as a diagnosis: the heading right above it, or the sentence before. */
function announcerOf(sentence: Sentence, before: Sentence | undefined): string {
  const { block, start } = sentence;
  if (block.first && start === block.start && announces(block.heading)) return block.heading;
  return before && announces(before.words) ? before.words : "";
}

/** Up to two sentences that go on with the explanation in the same paragraph. */
function sequelOf(sentences: Sentence[], at: number): Sentence[] {
  const sequel: Sentence[] = [];
  for (const step of [1, 2]) {
    const next = neighbour(sentences, at, step);
    if (!next || !explains(next) || HEDGE.test(next.words) || next.words.endsWith(":") || namesRemedy(next)) break;
    if (PROGRESS_REPORT.test(next.words) || ACQUITS.test(next.words)) break;
    sequel.push(next);
  }
  return sequel;
}

/** "When the package is published, the server is copied into it." The fault is yet to come. */
export const setsScene = (claim: string): boolean => /^when /i.test(claim) && !MISBEHAVES.test(blanked(claim));

/** The first sentence that says what is amiss and can stand alone, without the words that introduce it. */
function claimOf(prose: string[]): string {
  const claims = prose.map((text) => {
    const claim = withoutFiller(text).replace(/^then /i, "");
    const cause = claim.replace(NAMES_CAUSE, "");
    return (wordCount(cause) >= 4 && !/^(?:in|with|on|at) /.test(cause) ? cause : claim)
      .replace(LABEL, "")
      .replace(RUN_UP, "");
  });
  const [first = ""] = claims;
  return (
    (setsScene(first) && claims.find((claim) => MISBEHAVES.test(blanked(claim)) && standsAlone(claim, 5))) || first
  );
}

/** What marks a sentence as a diagnosis, apart from what it says. */
interface Framing {
  announcer: string;
  blames: boolean;
  isExplaining: boolean;
}

function pointsFor(sentence: string, passage: string, { announcer, blames, isExplaining }: Framing): number {
  const isAnnounced = announcer !== "";
  const isRootCause = ROOT_CAUSE.test(announcer);
  const isArgued = isAnnounced && (CONSEQUENCE.test(sentence) || CONTRAST.test(sentence));
  const namesFault = isRootCause || isArgued || MISBEHAVES.test(passage) || USED_TO.test(sentence);
  return total([
    [2.5, isAnnounced || blames],
    [1, !isAnnounced && !blames && isExplaining],
    [2, isRootCause],
    [1, MISBEHAVES.test(passage)],
    [1, CONSEQUENCE.test(passage)],
    [1, USED_TO.test(sentence)],
    [0.5, CONTRAST.test(passage)],
    [0.5, NAMES_CODE.test(passage)],
    [-1, !isAnnounced && NOT_WHAT_HAPPENED.test(sentence)],
    [-1.5, !namesFault],
    [-3, SLIP.test(sentence)],
  ]);
}

function diagnosisAt(message: Message, sentence: Sentence, at: number, isExplaining: boolean): Diagnosis | undefined {
  const { sentences } = message;
  const text = withoutFiller(sentence.text);
  const leadIn = LEAD_IN.exec(text)?.[0] ?? "";
  const announcer = leadIn || NAMES_CAUSE.exec(text)?.[0] || announcerOf(sentence, sentences[at - 1]);
  const blames = BLAMES.test(sentence.words);
  const reasons = CONSEQUENCE.test(sentence.words) || USED_TO.test(sentence.words);
  if (!(announcer || blames || reasons) || !explains(sentence) || namesRemedy(sentence)) return undefined;
  if (HEDGE.test(sentence.words) || ACQUITS.test(sentence.words)) return undefined;

  const whole = withList(sentences, at) ?? { sentences: [sentence], text: sentence.text };
  const statement = withoutFiller(withoutFiller(whole.text).slice(leadIn.length));
  const before = neighbour(sentences, at, -1);
  const context = dangles(statement) && before && explains(before) ? [before] : [];
  const opener = context[0] ? withoutFiller(withoutFiller(context[0].text).replace(LEAD_IN, "")) : statement;
  if (!standsAlone(opener, 5) || (opener.endsWith(":") && wordCount(opener) < 12)) return undefined;

  const sequel = sequelOf(sentences, at);
  const prose = [...context.map(() => opener), statement, ...sequel.map((other) => other.text)];
  const framing = { announcer, blames, isExplaining };
  return {
    type: "fix",
    claim: claimOf(prose),
    prose,
    points: pointsFor(blanked(statement), blanked(prose.join(" ")), framing),
    message,
    sentences: [...context, ...whole.sentences, ...sequel],
    at: at - context.length,
    isRootCause: ROOT_CAUSE.test(announcer),
  };
}

export function diagnosesIn(message: Message): Diagnosis[] {
  let announcedAt = Number.NEGATIVE_INFINITY;
  return message.sentences.flatMap((sentence, at) => {
    if (announces(sentence.words)) announcedAt = at;
    return diagnosisAt(message, sentence, at, at - announcedAt <= EXPLANATION_LENGTH) ?? [];
  });
}
