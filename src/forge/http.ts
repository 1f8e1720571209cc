// JSON over HTTP for one forge. The token is sent to the API's own origin and nowhere else.
import { setTimeout as wait } from "node:timers/promises";
import { MemError } from "../util/errors.ts";
import { tryParseJson } from "../util/json.ts";
import { parseUrl } from "./address.ts";
import { type Answer, notTheApi, refusal, secondsToWait, unreachable } from "./errors.ts";
import type { Token } from "./token.ts";

const ATTEMPTS = 3;
const TIMEOUT_MS = 30_000;
const LONGEST_WAIT_SECONDS = 15;
const MAX_REDIRECTS = 5;

export interface Api {
  /** The URL of a repository's pull requests. */
  url: string;
  token: Token;
}

async function sendOnce({ token }: Api, method: string, start: URL, body?: object): Promise<Answer> {
  let url = start;
  for (let redirects = 0; ; redirects++) {
    const response = await fetch(url, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        accept: "application/json",
        authorization: `Bearer ${token.value}`,
        "content-type": "application/json",
        "user-agent": "mem-sleep",
      },
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const { status, headers } = response;
    const json = tryParseJson(await response.text());
    const location = status >= 300 && status < 400 && headers.get("location");
    if (!location) return { status, headers, json };
    // A renamed repository redirects within the API.
    url = new URL(location, url);
    if (url.origin !== start.origin || redirects === MAX_REDIRECTS) {
      throw new MemError({
        code: "forge-redirect",
        message: `${start.host} redirects to ${url.origin}, and mem did not follow with your token.`,
        hint: "If the repository has moved, correct the remote's URL and forge.hosts.",
      });
    }
  }
}

/** Retries what may pass. Creating twice is safe too: a forge refuses a second pull request for one branch. */
async function send(api: Api, method: string, url: URL, body?: object): Promise<Answer> {
  for (let attempt = 1; ; attempt++) {
    const backoff = 0.2 * attempt ** 2;
    let answer: Answer;
    try {
      answer = await sendOnce(api, method, url, body);
    } catch (error) {
      if (error instanceof MemError) throw error;
      if (attempt === ATTEMPTS) throw unreachable(url.host, error);
      await wait(backoff * 1000);
      continue;
    }
    if (answer.status < 300) {
      if (answer.json === undefined) throw notTheApi(url.host);
      return answer;
    }
    const seconds = secondsToWait(answer) ?? (answer.status >= 500 ? backoff : Number.POSITIVE_INFINITY);
    if (attempt === ATTEMPTS || seconds > LONGEST_WAIT_SECONDS) throw refusal(url.host, api.token, answer);
    await wait(seconds * 1000);
  }
}

export const request = async (api: Api, method: string, path: string, body: object): Promise<unknown> =>
  (await send(api, method, new URL(api.url + path), body)).json;

/** Only the page's number is taken from a link, so it cannot lead the token elsewhere. */
function nextPage({ headers }: Answer): string | undefined {
  const link = /<([^<>]*)>\s*;\s*rel="?next\b/.exec(headers.get("link") ?? "")?.[1];
  return parseUrl(link ?? "")?.searchParams.get("page") || headers.get("x-next-page") || undefined;
}

/** The items of a list, page by page, until there are `limit` or more. */
export async function requestList(api: Api, query: Record<string, string>, limit: number): Promise<unknown[]> {
  const url = new URL(`${api.url}?${new URLSearchParams(query)}`);
  const items: unknown[] = [];
  for (;;) {
    const answer = await send(api, "GET", url);
    if (!Array.isArray(answer.json)) throw notTheApi(url.host);
    items.push(...answer.json);
    const page = nextPage(answer);
    if (!page || answer.json.length === 0 || items.length >= limit) return items;
    url.searchParams.set("page", page);
  }
}
