// How agents speak of a fault and its cause.
import { anyOf, opening } from "../cues.ts";

const FAULT = "(?:cause|issue|problem|bug|culprit|reason|failure|regression|weakness|flaw|mistake|error)";
const QUALIFIED_FAULT = `(?:(?:real|actual|root|core|underlying|main|true|exact|concrete|key) ){0,2}${FAULT}`;
/** A colon, or a dash that does not open an aside. */
const THEN = "(?=:| [—–-] (?!.* — (?:is|was) ))";

/** "The root cause is that ...", "Found the bug: ...". A whole statement follows. */
export const LEAD_IN = opening(
  `(?:the )?${QUALIFIED_FAULT}(?: here| found| identified| confirmed)?(?: (?:is|was)(?: clear| simple)?)?${THEN}`,
  `(?:the )?${QUALIFIED_FAULT}(?: here)? (?:is|was|turned out to be) (?:that|because)`,
  `(?:now )?(?:I(?:'ve| have| can)? )?(?:found|see|identified|spotted) (?:it|(?:the|an?) ${QUALIFIED_FAULT})(?: now)?${THEN}`,
  `(?:this|that)(?: is| was|'s) (?:an?|the) ${QUALIFIED_FAULT}${THEN}|(?:it )?turn(?:s|ed) out(?: that)?`,
  `(?:the|this|that)(?: \\w+)? (?:reveals?|shows?|confirms?|explains?) the ${QUALIFIED_FAULT}${THEN}`,
  "(?:this|that|it)(?: happens| happened| fails| failed| broke| is| was|'s)(?: \\w+ing)? because",
);
/** "The cause of the timeouts was a stale lock." The prose needs these words; the title does not. */
export const NAMES_CAUSE = opening(
  `(?:the )?${QUALIFIED_FAULT}(?: (?:of|for|with|behind) [^,:]{3,70}?)? (?:is|was|turned out to be)` +
    "(?! (?:real|clear|here|very|fixed|gone|now|\\S+ than)\\b)(?: that| because| caused by)?",
);
/** "Found it!", "Yes, that was a bug.", a heading "Root cause". The diagnosis is the next sentence. */
export const ANNOUNCEMENT = anyOf(
  `(?:found|see|identified|spotted|understand|here's|here is) (?:it|(?:the|an?) ${QUALIFIED_FAULT})`,
  `(?:is|was|were|that's) (?:an?|the) ${QUALIFIED_FAULT}|root cause|${FAULT} is (?:now )?clear|what(?:'s| is| was) (?:happening|going on|wrong)`,
  `what (?:happened|went wrong)|why it (?:failed|broke|happen\\w+)|^\\W*(?:the )?(?:${FAULT}|diagnosis)(?=\\W*$| found)`,
);
export const ROOT_CAUSE = anyOf(`root cause|(?:real|actual|underlying) ${FAULT}|culprit`);
/** "The build fails because ...". The sentence is the diagnosis. */
export const BLAMES = anyOf(
  "(?:fail\\w*|broke\\w*|breaks?|crash\\w*|hangs?|hung|flak\\w+|tim\\w+ out|errors?|happen\\w+)\\b.{0,80} (?:because|due to)",
  "caused by|(?:comes?|came|stems?) from(?= .{0,80}\\b(?:not|never|missing)\\b)",
  `^the (?:\\S+ ){1,2}${FAULT} (?:is|was)(?! real| clear)`,
);
/** Something that should have happened and did not, or the reverse. */
export const MISBEHAVES = anyOf(
  "never|not|\\w+n't|cannot|no|missing|without|only|stale|wrong|incorrect\\w*|silently|twice|too \\w+|empty|race|leak\\w*",
  "(?:skipp|ignor|dropp|overwrit|swallow|clobber|los|truncat|exceed|block|reus|reject)(?:e?s|ed|ing|ten|t)",
);
/** "It was overwriting ...": how code behaved until it was fixed. */
export const USED_TO = anyOf(
  "(?:was|were)(?:n't| not| never| still| only| always)? (?:being \\w+|\\w+ing)|previously|used to",
);
/** "That is not the cause", "the bug is fixed". */
export const ACQUITS = anyOf(
  `(?:not|n't) (?:an?|the) ${QUALIFIED_FAULT}|no ${FAULT}s?|${FAULT} (?:is|was)(?: not|n't| now| fixed| gone| resolved)`,
);
