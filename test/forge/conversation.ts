import { claudeTranscript } from "../support/claude.ts";

export const LESSONS = {
  pnpm: {
    type: "preference",
    title: "Install packages with pnpm, not npm",
    text: "The workspace relies on pnpm's strict `node_modules`, and a second lock file breaks CI.",
    quotes: ["we moved to pnpm last week, so never run npm install here"],
  },
  zone: {
    type: "fix",
    title: "Monthly reports cut off in the tenant's time zone",
    text: "Orders from a month's last evening landed in the next report. Take the bounds from `monthBounds(zone)`.",
    quotes: ["the missing orders were all after 5pm Pacific on the 31st, we were cutting the month in UTC"],
  },
  refunds: {
    type: "decision",
    title: "Refunds go through the queue",
    text: "The payment provider times out at peak hours, and the queue retries with the same idempotency key.",
    quotes: ["put refunds on the queue, the provider keeps timing out at lunchtime"],
  },
  staging: {
    type: "fact",
    title: "The staging database is wiped every Sunday",
    text: "Seed accounts have to be created again on Monday.",
    quotes: ["staging gets wiped every Sunday night, which is why the accounts vanish"],
  },
};

/** Adds a conversation in which the user says each lesson's quote, and scripts a model that finds those lessons. */
export async function converse(repo, ...lessons) {
  const steps = lessons.flatMap(({ quotes }) => [{ user: quotes.join(" ") }, { assistant: "Understood." }]);
  await repo.mem("trace", "add", repo.write("../conversation.jsonl", claudeTranscript(steps)));
  repo.write(`${repo.home}/reply.json`, JSON.stringify({ memories: lessons, finished: [] }));
}

/** Points the user's settings at that model and at one forge. */
export function configure(repo, hosts) {
  const model = { "sleep.distiller": ["command"], "command.run": `cat '${repo.home}/reply.json'` };
  repo.write(`${repo.env.MEM_HOME}/config.json`, JSON.stringify({ version: 1, "forge.hosts": [hosts], ...model }));
}

export const titles = (items) => items.map(({ title }) => title).sort();
