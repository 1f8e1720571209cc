import type { Command } from "commander";
import { examples } from "../context.ts";
import { registerDecline, registerDeclined, registerRestore } from "../sleep/decline.ts";
import { registerMerge } from "../sleep/merge.ts";
import { registerReview } from "../sleep/review.ts";
import { registerRun } from "../sleep/run.ts";
import { registerStatus } from "../sleep/status.ts";

export function register(program: Command): void {
  const sleep = program
    .command("sleep")
    .description("propose memories from your conversations, and review them")
    .addHelpText(...examples("mem sleep run", "mem sleep review", "mem sleep run --pr"));
  const subcommands = [
    registerRun,
    registerStatus,
    registerReview,
    registerMerge,
    registerDecline,
    registerDeclined,
    registerRestore,
  ];
  for (const add of subcommands) add(sleep);
}
