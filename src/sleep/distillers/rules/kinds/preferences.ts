// What the user asks to be kept: "remember...", "from now on...", "Always...", "we don't want...".
import type { MemoryType } from "../../../../store/memory.ts";
import type { Message } from "../conversation.ts";
import { anyOf, HEDGE, opening, PASSING, REASON } from "../cues.ts";
import { type Finding, findingOf, POINTS } from "../finding.ts";
import { blanked, type Sentence } from "../sentences.ts";
import { isQuestion, neighbour, standsAlone, withoutFiller } from "../statement.ts";

const REMEMBER = opening(
  "(?:(?:can|could|will) you (?:please )?|I want you to |just |always )?remember(?: this(?=[:,])| that| to| for (?:next time|later|the future))?",
  "(?:keep|bear) in mind(?: that)?|(?:don't|do not|never) forget(?: that| to)?|make a note(?: that)?",
  "(?:note )?for (?:future reference|the future|the record|next time)(?=[,:])",
);
const REMEMBER_THE_LAST = /^(?:please )?(?:remember (?:this|that)|keep (?:this|that) in mind)\b[\w ,]{0,25}[.!]*$/i;
/** "Remember when we...": a reminder of the past, not a request. */
const REMINISCES = opening("when we|how|what|why|where|me");
/** "Remember to commit when you're done" is about the work at hand. */
const AT_THE_END = anyOf("(?:when|once|after) you(?:'re| are)? (?:done|finish\\w*)|afterwards|at the end(?! of)");
const FROM_NOW_ON =
  /(?:^|,? )(?:from now on|from here on(?: out)?|(?:going|moving) forward|in (?:the )?future(?=,)|henceforth|as a rule(?=,))\b[,:]?/i;

/** "Never mind", "Always fails on CI" and "Never seen this" are not orders: an order goes on with a bare verb. */
const NOT_A_VERB =
  "mind|again|the|an?|been|seen|heard|had|got|thought|knew|saw|said|done|good|nice|happy|(?!embed)\\w+[^e]ed|\\w+[^su]s|\\w{3,}ing";
const SCOPE = "(?:for|in|on|with|when|before|after|if you) [^,]{3,60},";
const INSISTS = "(?:make sure|be sure|I want you|you need|you have) (?:to|you)|(?:we|you)(?: should| must)?";
const ORDER = new RegExp(
  `^(?:${SCOPE} )?(?:(?:${INSISTS}) )?(?:always|never|(?:don't|do not) ever),? (?!(?:${NOT_A_VERB})\\b)\\w`,
  "i",
);
/** "Fix the header, and remember that ...": the request starts in mid-sentence. */
const OTHER_BUSINESS =
  /^.{1,200}?(?:,? (?:and|but)|;| [—–-]) (?=(?:also |please )*(?:remember(?: that|:|,)|from now on,? \w))/i;
const STANDING_WISH = opening(
  "(?:I|we) (?:really |generally |usually |strongly |always )?prefer|prefer",
  "use [^,]{2,60}(?:, | and )never",
  "(?:we|I) never want|we (?:don't|do not) (?:want|allow)(?! to)",
  "(?:our|the team's|the) (?:convention|rule|policy)(?: here)? is",
  "(?:whenever|every time|each time|any ?time) you \\w+",
  "in this (?:repo|repository|project|codebase),? (?:we|always|never|use|don't)",
  "(?:[\\w`-]+ ){1,4}(?:should|must) (?:always|never)(?! (?:be (?:an?|the|one)|happen|have happened))",
);
const USE_INSTEAD = opening(
  "(?:we )?use .{2,60}(?: instead of| rather than|, not|, never)",
  "(?:we )?(?:don't use|do not use|stop using) .{2,60}(?:[,;] (?:we )?use| because| in this (?:repo|project))",
);
const IMPERATIVE = opening(
  "always|never|don't|do not|use|run|keep|write|put|avoid|prefer|ask|add|call|make|check|stop|only",
);
const WISHES = anyOf("(?:I|we) (?:prefer|like|want|hate)|(?:we|you) (?:always|never|should|must|use|don't)");
const TAKEN_BACK = opening("never ?mind|(?:scratch|forget|ignore|disregard) (?:that|it|what I)|just kidding");

interface Request {
  statement: string;
  type: MemoryType;
  points: number;
}

const preference = (statement: string, points: number): Request => ({ statement, type: "preference", points });

function remembered(statement: string, asked: string): Request | undefined {
  const isOneOff = AT_THE_END.test(statement) && !/always|never/i.test(asked + statement);
  if (isOneOff || REMINISCES.test(statement)) return undefined;
  const isWish = / to $/.test(asked) || IMPERATIVE.test(statement) || WISHES.test(statement);
  return { statement, type: isWish ? "preference" : "fact", points: POINTS.requested };
}

function requestIn(sentence: Sentence, next?: Sentence): Request | undefined {
  const text = withoutFiller(sentence.text.replace(OTHER_BUSINESS, ""));
  const words = blanked(text);
  const asked = REMEMBER.exec(text)?.[0];
  if (isQuestion(sentence) && !/^(?:can|could|will) you/i.test(asked ?? "")) return undefined;
  if (asked) return remembered(withoutFiller(text.slice(asked.length)).replace(/\?$/, ""), asked);
  if (next && REMEMBER_THE_LAST.test(next.text)) return remembered(text, "");

  const heading = sentence.block.listed || sentence.block.first ? withoutFiller(sentence.block.heading) : "";
  if (REMEMBER.test(heading) && heading.length < 40) return remembered(text, "");
  const standing = FROM_NOW_ON.exec(words);
  // In the middle of a sentence, "going forward" is as often a figure of speech.
  const isRule = standing && (standing.index === 0 || IMPERATIVE.test(words) || /^we\b|from now on/i.test(words));
  if (isRule || FROM_NOW_ON.exec(heading)?.[0] === heading) {
    return preference(withoutFiller(text.replace(FROM_NOW_ON, "").trim()), POINTS.requested);
  }
  if (ORDER.test(words)) return preference(text, POINTS.ordered);
  return STANDING_WISH.test(words) && !HEDGE.test(words) ? preference(text, POINTS.stated) : undefined;
}

/** The user stops the agent, and says what to use. */
function correctionIn(sentence: Sentence, { turn }: Message): Request | undefined {
  const objects =
    (turn.role === "user" && turn.via === "rejection") || /^(?:no|nope)[,.!]/i.test(turn.text.trimStart());
  const statement = withoutFiller(sentence.text);
  if (!objects || isQuestion(sentence) || !USE_INSTEAD.test(blanked(statement))) return undefined;
  return preference(statement, POINTS.stated);
}

/** "Never mock the database. It hid a broken migration." */
function givesReason(sentence: Sentence): boolean {
  const isReason = REASON.test(sentence.words) || /^(?:it|they|that|last time)\b/i.test(sentence.words);
  return isReason && !isQuestion(sentence) && !requestIn(sentence);
}

export function preferencesIn(message: Message): Finding[] {
  const { sentences } = message;
  return sentences.flatMap((sentence, at): Finding[] => {
    const next = neighbour(sentences, at, 1);
    const request = REMEMBER_THE_LAST.test(sentence.text)
      ? undefined
      : (requestIn(sentence, next) ?? correctionIn(sentence, message));
    if (!request || (next && TAKEN_BACK.test(withoutFiller(next.words)))) return [];
    const { statement, type, points } = request;
    const isEnough = standsAlone(statement, points === POINTS.stated ? 4 : 2) && !statement.endsWith(":");
    if (!isEnough || PASSING.test(blanked(statement))) return [];
    const reason = next && givesReason(next) ? [next] : [];
    return [findingOf(message, [sentence, ...reason], { type, claim: statement, points })];
  });
}
