import { wholeNumber } from "./setting.ts";

export const TRACE_SETTINGS = {
  "traces.retentionDays": wholeNumber({
    description: "Days for which `mem trace prune` keeps a slept trace.",
    default: 90,
  }),
};
