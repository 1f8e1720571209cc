// The offline distiller. It would rather miss a lesson than propose a poor one.
import type { Turn } from "../../../trace/trace.ts";
import type { Candidate } from "../../lesson.ts";
import { candidateOf } from "./candidate.ts";
import { type Exchange, exchangesOf } from "./conversation.ts";
import { touchedFiles } from "./files.ts";
import { type Finding, POINTS } from "./finding.ts";
import { agentDecisionsIn, userDecisionsIn } from "./kinds/decisions.ts";
import { correctionsIn, trapsIn } from "./kinds/facts.ts";
import { fixesIn } from "./kinds/fixes.ts";
import { preferencesIn } from "./kinds/preferences.ts";
import { proceduresIn } from "./kinds/procedures.ts";
import { tasksIn } from "./kinds/tasks.ts";
import { merged } from "./merge.ts";
import { isMarkedAsPasted } from "./own-words.ts";

export { finishedTasks } from "./finished-tasks.ts";

function saidByUser(exchange: Exchange): Finding[] {
  const { prompt } = exchange;
  if (!prompt) return [];
  const findings = [tasksIn, preferencesIn, userDecisionsIn, proceduresIn].flatMap((find) => find(prompt));
  return [...findings, ...correctionsIn(exchange)].filter(
    ({ sentences }) => !sentences.some((sentence) => isMarkedAsPasted(prompt.turn.text, sentence)),
  );
}

function saidByAgent(exchange: Exchange, next: Exchange | undefined): Finding[] {
  return [
    ...fixesIn(exchange, next),
    ...exchange.replies.flatMap((reply) => [...trapsIn(reply), ...agentDecisionsIn(reply)]),
  ];
}

/** The lessons in `turns` from the index `from` on. Earlier turns are context only. */
export function distilByRules(turns: Turn[], from: number): Candidate[] {
  const exchanges = exchangesOf(turns, from);
  const findings = exchanges.flatMap((exchange, at) => [
    ...saidByUser(exchange),
    ...saidByAgent(exchange, exchanges[at + 1]),
  ]);
  const lessons = merged(findings.filter(({ points }) => points >= POINTS.supporting));
  const fresh = lessons.filter(({ message, points }) => message.index >= from && points >= POINTS.enough);
  const touched = touchedFiles(turns);
  return fresh.map((finding) => candidateOf(finding, touched)).filter(({ title }) => title !== "");
}
