import { count } from "./text.ts";

const UNITS = [
  ["day", 24 * 60],
  ["hour", 60],
  ["minute", 1],
] as const;

/** "just now", "5 minutes ago", "2 days ago", from a time in ISO 8601. */
export function timeAgo(at: string): string {
  const minutes = (Date.now() - Date.parse(at)) / 60_000;
  const unit = UNITS.find(([, length]) => minutes >= length);
  return unit ? `${count(Math.floor(minutes / unit[1]), unit[0])} ago` : "just now";
}
