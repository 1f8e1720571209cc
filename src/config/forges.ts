import { list } from "./setting.ts";

export const FORGE_SETTINGS = {
  "forge.hosts": list({
    description:
      "Self-hosted forges, each as `kind=url`, such as `gitea=https://git.example.com`. The kinds are github, gitlab, gitea and forgejo.",
    default: [],
  }),
};
