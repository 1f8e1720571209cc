import { HOST_NAMES, type HostId } from "../hosts/names.ts";
import { list, type Setting, text, wholeNumber } from "./setting.ts";

const root = (host: HostId): Setting<string> =>
  text({
    description: `The folder that holds ${HOST_NAMES[host]}'s transcripts. Empty is the usual one.`,
    default: "",
  });

export const TRACE_SETTINGS = {
  "traces.retentionDays": wholeNumber({
    description: "Days for which `mem trace prune` keeps a slept trace.",
    default: 90,
  }),
  "traces.skipTools": list({
    description: "Tools whose calls are not captured, besides mem's own. `*` matches anything.",
    default: [
      "Todo*",
      "write_todos",
      "update_plan",
      "TaskCreate",
      "TaskUpdate",
      "TaskList",
      "TaskGet",
      "ToolSearch",
      "Skill",
      "activate_skill",
    ],
  }),
  "traces.skipFiles": list({
    description: "Files whose contents are not captured, by name or by the end of their path. `*` matches anything.",
    default: [
      ".env",
      ".env.*",
      "*.env",
      ".envrc",
      ".dev.vars",
      ".npmrc",
      ".pypirc",
      ".netrc",
      ".pgpass",
      ".git-credentials",
      ".aws/credentials",
      ".kube/config",
      ".docker/config.json",
      ".ssh/*",
      "id_rsa",
      "id_ed25519",
      "credentials.json",
      "secrets.json",
      "secrets.y*ml",
      "*.pem",
      "*.key",
      "*.tfvars",
    ],
  }),
  "traces.root.claude": root("claude"),
  "traces.root.codex": root("codex"),
  "traces.root.gemini": root("gemini"),
  "traces.root.opencode": root("opencode"),
  "traces.root.cursor": root("cursor"),
};
