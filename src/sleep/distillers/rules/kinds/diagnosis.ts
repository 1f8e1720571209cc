// A sentence in which the agent says why something went wrong.
import type { Message } from "../conversation.ts";
import { anyOf, CONSEQUENCE, CONTRAST, HEDGE, NAMES_CODE, opening, SLIP, total } from "../cues.ts";
import type { Finding } from "../finding.ts";
import { blanked, type Sentence } from "../sentences.ts";
import { dangles, explains, neighbour, standsAlone, withList, withoutFiller, wordCount } from "../statement.ts";
import { namesRemedy } from "./remedy.ts";

export interface Diagnosis extends Finding {
  /** Where its first sentence stands among the message's. */
  at: number;
  /** The agent called it the root cause. */
  isRootCause: boolean;
}

const FAULT = "(?:cause|issue|problem|bug|culprit|reason|failure|regression|weakness|flaw|mistake|error)";
const QUALIFIED_FAULT = `(?:(?:real|actual|root|core|underlying|main|true|exact|concrete|key) ){0,2}${FAULT}`;
/** A colon, or a dash that does not open an aside. */
const THEN = "(?=:| [—–-] (?!.* — (?:is|was) ))";

/** "The root cause is that ...", "Found the bug: ...". A whole statement follows. */
const LEAD_IN = opening(
  `(?:the )?${QUALIFIED_FAULT}(?: here| found| identified| confirmed)?(?: (?:is|was)(?: clear| simple)?)?${THEN}`,
  `(?:the )?${QUALIFIED_FAULT}(?: here)? (?:is|was|turned out to be) (?:that|because)`,
  `(?:now )?(?:I(?:'ve| have| can)? )?(?:found|see|identified|spotted) (?:it|(?:the|an?) ${QUALIFIED_FAULT})(?: now)?${THEN}`,
  `(?:this|that)(?: is| was|'s) (?:an?|the) ${QUALIFIED_FAULT}${THEN}|(?:it )?turn(?:s|ed) out(?: that)?`,
  `(?:the|this|that)(?: \\w+)? (?:reveals?|shows?|confirms?|explains?) the ${QUALIFIED_FAULT}${THEN}`,
  "(?:this|that|it)(?: happens| happened| fails| failed| broke| is| was|'s)(?: \\w+ing)? because",
);
/** "The cause of the timeouts was a stale lock." The prose needs these words; the title does not. */
const NAMES_CAUSE = opening(
  `(?:the )?${QUALIFIED_FAULT}(?: (?:of|for|with|behind) [^,:]{3,70}?)? (?:is|was|turned out to be)` +
    "(?! (?:real|clear|here|very|fixed|gone|now|\\S+ than)\\b)(?: that| because| caused by)?",
);
/** "Found it!", "Yes, that was a bug.", a heading "Root cause". The diagnosis is the next sentence. */
const ANNOUNCEMENT = anyOf(
  `(?:found|see|identified|spotted|understand|here's|here is) (?:it|(?:the|an?) ${QUALIFIED_FAULT})`,
  `(?:is|was|were|that's) (?:an?|the) ${QUALIFIED_FAULT}|root cause|${FAULT} is (?:now )?clear|what(?:'s| is| was) (?:happening|going on|wrong)`,
  `what (?:happened|went wrong)|why it (?:failed|broke|happen\\w+)|^\\W*(?:the )?(?:${FAULT}|diagnosis)(?=\\W*$| found)`,
);
const ROOT_CAUSE = anyOf(`root cause|(?:real|actual|underlying) ${FAULT}|culprit`);
const BLAMES = anyOf(
  "(?:fail\\w*|broke\\w*|breaks?|crash\\w*|hangs?|hung|flak\\w+|tim\\w+ out|errors?|happen\\w+)\\b.{0,80} (?:because|due to)",
  "caused by|(?:comes?|came|stems?) from(?= .{0,80}\\b(?:not|never|missing)\\b)",
  `^the (?:\\S+ ){1,2}${FAULT} (?:is|was)(?! real| clear)`,
);
const MISBEHAVES = anyOf(
  "never|not|\\w+n't|cannot|no|missing|without|only|stale|wrong|incorrect\\w*|silently|twice|too \\w+|empty|race|leak\\w*",
  "(?:skipp|ignor|dropp|overwrit|swallow|clobber|los|truncat|exceed|block|reus|reject)(?:e?s|ed|ing|ten|t)",
);
const USED_TO = anyOf(
  "(?:was|were)(?:n't| not| never| still| only| always)? (?:being \\w+|\\w+ing)|previously|used to",
);
const NOT_WHAT_HAPPENED = anyOf("would|will|should|now|you|your");
const PROGRESS_REPORT = anyOf("I|I've|you|fixed|pushed|pass(?:es)?|green");
const ACQUITS = anyOf(
  `(?:not|n't) (?:an?|the) ${QUALIFIED_FAULT}|no ${FAULT}s?|${FAULT} (?:is|was)(?: not|n't| now| fixed| gone| resolved)`,
);

/** Words before a colon or a dash that only name what the rest explains. */
const LABEL = /^(?:[^\s`:—–]+ ){0,3}[^\s`:—–]+(?::| [—–-]) (?=(?:\S+ ){6})/;
/** The same for a longer run-up without code, when what follows the dash opens with code. */
const RUN_UP = /^[^`—]{10,100} — (?=`(?:\S+ ){6})/;
/** For this many sentences after a fault is announced, the agent is taken to be explaining it. */
const EXPLANATION_LENGTH = 6;

const announces = (words: string): boolean =>
  wordCount(words) <= 14 && ANNOUNCEMENT.test(words) && !ACQUITS.test(words);

/** What introduces the sentence as a diagnosis: the heading right above it, or the sentence before. */
function announcerOf(sentence: Sentence, before: Sentence | undefined): string | undefined {
  const { block, start } = sentence;
  if (block.first && start === block.start && announces(block.heading)) return block.heading;
  return before && announces(before.words) ? before.words : undefined;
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
  const [words, passage] = [blanked(statement), blanked(prose.join(" "))];
  const isRootCause = ROOT_CAUSE.test(announcer ?? "");
  const points = total([
    [2.5, !!announcer || blames],
    [2, isRootCause],
    [1, !announcer && !blames && isExplaining],
    [1, MISBEHAVES.test(passage)],
    [1, CONSEQUENCE.test(passage)],
    [0.5, CONTRAST.test(passage)],
    [1, USED_TO.test(words)],
    [0.5, NAMES_CODE.test(passage)],
    [-3, SLIP.test(words)],
    [-1, !announcer && NOT_WHAT_HAPPENED.test(words)],
    [
      -1.5,
      !isRootCause && !MISBEHAVES.test(passage) && !USED_TO.test(words) && !(announcer && CONSEQUENCE.test(words)),
    ],
  ]);
  const used = [...context, ...whole.sentences, ...sequel];
  return {
    type: "fix",
    claim: claimOf(prose),
    prose,
    points,
    message,
    sentences: used,
    at: at - context.length,
    isRootCause,
  };
}

export function diagnosesIn(message: Message): Diagnosis[] {
  let announcedAt = Number.NEGATIVE_INFINITY;
  return message.sentences.flatMap((sentence, at) => {
    if (announces(sentence.words)) announcedAt = at;
    return diagnosisAt(message, sentence, at, at - announcedAt <= EXPLANATION_LENGTH) ?? [];
  });
}
