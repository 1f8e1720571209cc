// A forge's refusals, each as a cause and a next step.
import { errorCode, MemError } from "../util/errors.ts";
import { asObject, isObject } from "../util/json.ts";
import { clip, count, oneLine } from "../util/text.ts";
import type { Token } from "./token.ts";

export interface Answer {
  status: number;
  headers: Headers;
  /** Undefined when the body is not JSON. */
  json: unknown;
}

const AGAIN = "then run this again. No proposal is lost.";

/** GitHub explains in `errors[].message`; GitLab's `message` is text, a list, or lists by field. */
function sentences(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(sentences);
  if (!isObject(value)) return [];
  if ("message" in value) return sentences(value.message);
  return Object.entries(value).flatMap(([field, said]) => sentences(said).map((text) => `${field} ${text}`));
}

function explanation({ json }: Answer): string {
  const { message, errors, error, error_description } = asObject(json);
  return oneLine(sentences([message, errors, error_description ?? error]).join(": "));
}

/** How long the forge asks us to wait, if it does. GitHub reports a rate limit as 403 or 429. */
export function secondsToWait(answer: Answer): number | undefined {
  const { status, headers } = answer;
  const until = (time: number): number => Math.max(0, (time - Date.now()) / 1000);
  const retryAfter = headers.get("retry-after");
  if (retryAfter) return /^\d+$/.test(retryAfter) ? Number(retryAfter) : until(Date.parse(retryAfter) || 0);
  const usedUp = headers.get("x-ratelimit-remaining") === "0";
  if (status !== 429 && !(status === 403 && (usedUp || /rate limit/i.test(explanation(answer))))) return undefined;
  const reset = Number(usedUp ? headers.get("x-ratelimit-reset") : headers.get("ratelimit-reset"));
  return reset ? until(reset * 1000) : 60;
}

export function refusal(host: string, token: Token, answer: Answer): MemError {
  const { status } = answer;
  const said = clip(explanation(answer).replaceAll(token.value, "[token]"), 300);
  const failure = (code: string, cause: string, step: string): MemError =>
    new MemError({ code, message: `${host} ${cause} (${status}${said && `: ${said}`}).`, hint: `${step}, ${AGAIN}` });

  if (status >= 500) return failure("forge-unavailable", "is failing", "Wait until it is back");
  const seconds = secondsToWait(answer);
  if (seconds !== undefined) {
    const minutes = count(Math.max(1, Math.ceil(seconds / 60)), "minute");
    return failure("forge-rate-limit", "has had too many requests", `Wait ${minutes}`);
  }
  if (status === 401) return failure("forge-login", `does not accept the token from ${token.source}`, "Renew it");
  if (status === 403) {
    const step = /GitHub Actions/.test(said)
      ? "Let Actions create pull requests in the repository's settings"
      : "Give it write access to pull requests";
    return failure("forge-forbidden", `does not allow this to the token from ${token.source}`, step);
  }
  if (status === 404) {
    const step = "Check the remote's URL and the token's access";
    return failure("forge-not-found", `shows no such repository to the token from ${token.source}`, step);
  }
  if (status === 409 || /already exists/i.test(said)) {
    return failure("pull-request-exists", "already has a pull request for this branch", "Wait a moment");
  }
  if (status === 413 || /too long/i.test(said)) {
    return failure("body-too-long", "finds the description too long", "Decline or merge some proposals");
  }
  return failure("forge-refused", "refused the pull request", "Put that right");
}

export function unreachable(host: string, error: unknown): MemError {
  const inner = error instanceof Error ? (error.cause ?? error) : error;
  const cause = errorCode(inner) ?? (inner instanceof Error ? inner.message : "no answer");
  return new MemError({
    code: "forge-unreachable",
    message: `Could not reach ${host} (${cause}).`,
    hint: `Check the network, ${AGAIN}`,
  });
}

export const notTheApi = (host: string): MemError =>
  new MemError({
    code: "forge-answer",
    message: `${host} answered with something other than its API's JSON.`,
    hint: `Check its kind and URL in forge.hosts, and any login page in front of it, ${AGAIN}`,
  });
