import { head, stripControls, toLf } from "../util/text.ts";
import { maskPrivateKeys, maskSecrets } from "./secrets.ts";
import { blockRemover } from "./tags.ts";

const removePrivate = blockRemover(["private"], "always");

/** What mem or a host adds to anybody's text. */
const removeInjected = blockRemover(["mem-recall", "hook_context", "system-reminder"], "at-line-start");

/** The last `max` UTF-16 units at most, never half of a character. */
const tail = (text: string, max: number): string => text.slice(-max).replace(/^[\udc00-\udfff]/, "");

/**
 * Text as a trace may hold it: without private or injected blocks, masked, and then cut to about `max` characters.
 * The middle goes, since errors and conclusions come last.
 */
export function redact(raw: string, max: number): string {
  const text = maskPrivateKeys(removeInjected(removePrivate(stripControls(toLf(raw))))).trim();
  const half = max / 2;
  // Masking is the slow step, so lines that are about to be cut are spared it.
  const headEnd = text.indexOf("\n", half);
  const tailStart = text.lastIndexOf("\n", text.length - half);
  const isLong = text.length > max && headEnd >= 0 && headEnd < tailStart;
  const first = maskSecrets(isLong ? text.slice(0, headEnd) : text);
  if (!isLong && first.length <= max) return first;
  return `${head(first, half)}\n[…]\n${tail(isLong ? maskSecrets(text.slice(tailStart)) : first, half)}`;
}
