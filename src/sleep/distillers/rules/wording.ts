import { clip } from "../../../util/text.ts";

const MAX_TITLE = 90;

/** Names such as `pnpm-lock.yaml` and `useCart` keep their case. */
export const capitalised = (text: string): string =>
  /^[a-z']+(?:[ ,]|$)/.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;

export const asSentence = (text: string): string => capitalised(text.replace(/[.!:;, ]{0,9}$/, "")).concat(".");

export function titleOf(statement: string): string {
  const [claim = statement] = statement.split(/,? because | — |; /);
  return clip(capitalised(claim.replace(/[.!:, ]{0,9}$/, "")), MAX_TITLE);
}
