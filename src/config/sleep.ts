import { flag, text, wholeNumber } from "./setting.ts";

export const SLEEP_SETTINGS = {
  "sleep.maxProposals": wholeNumber(
    { description: "Proposals open at one time, at most. The rest wait.", default: 10, team: true },
    1,
  ),
  "sleep.baseBranch": text({
    description: "The branch that proposals are made against. Empty finds the default branch.",
    default: "",
    team: true,
  }),
  "sleep.pr": flag({
    description: "Whether `mem sleep run` pushes and opens a pull request without `--pr`.",
    default: false,
  }),
  "sleep.auto": flag({
    description: "Whether the end of a session starts a sleep in the background. It never pushes.",
    default: false,
  }),
  "sleep.cooldownMinutes": wholeNumber({
    description: "Minutes between two background sleeps, at least.",
    default: 60,
  }),
};
