// Each variable belongs to one site, so a token never goes to a forge that merely is of the same kind.
import { spawnSync } from "node:child_process";
import path from "node:path";
import yaml from "js-yaml";
import { readTextIfExists } from "../util/files.ts";
import { userHome } from "../util/home.ts";
import { asArray, asObject, asString } from "../util/json.ts";
import { actionsSite, configuredSites, type ForgeKind, namedSite, type Site } from "./sites.ts";

export interface Token {
  value: string;
  /** Where it came from, for error messages: a variable or a CLI. */
  source: string;
}

/** The token variables in the order they are tried, each with the site that it is meant for. */
function variables(entries: string[]): [names: string[], web: string | undefined][] {
  const ownSite = (...kinds: ForgeKind[]): string | undefined => {
    const configured = configuredSites(entries).filter(({ kind }) => kinds.includes(kind));
    return [...kinds.map(namedSite), ...configured].find((site) => site && site.web !== "https://github.com")?.web;
  };
  const github = actionsSite()?.web ?? "https://github.com";
  const enterprise = ownSite("github") ?? (github === "https://github.com" ? undefined : github);
  return [
    [["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"], enterprise],
    [["GH_TOKEN", "GITHUB_TOKEN"], namedSite("github")?.web.endsWith(".ghe.com") ? enterprise : github],
    [["GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN", "GL_TOKEN"], ownSite("gitlab") ?? "https://gitlab.com"],
    [["CODEBERG_TOKEN"], "https://codeberg.org"],
    [["FORGEJO_TOKEN"], ownSite("forgejo", "gitea")],
    [["GITEA_TOKEN", "GITEA_SERVER_TOKEN"], ownSite("gitea", "forgejo")],
  ];
}

const variablesFor = (site: Site, entries: string[]): string[] =>
  variables(entries).flatMap(([names, web]) => (web === site.web ? names : []));

function askCli(command: string, args: string[]): string | undefined {
  // These CLIs answer with a token variable whichever host is asked for.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.endsWith("_TOKEN")));
  const { status, stdout } = spawnSync(command, args, { env, input: "", encoding: "utf8", timeout: 15_000 });
  return status === 0 ? stdout : undefined;
}

/** tea has no command that prints a login's token. */
function teaLogin(site: Site): string | undefined {
  const usual = process.platform === "darwin" ? "Library/Application Support" : ".config";
  const file = path.join(process.env.XDG_CONFIG_HOME || path.join(userHome(), usual), "tea", "config.yml");
  try {
    const { logins } = asObject(yaml.safeLoad(readTextIfExists(file) ?? "", { schema: yaml.FAILSAFE_SCHEMA }));
    const isForSite = (login: unknown): boolean => asString(asObject(login).url)?.replace(/\/+$/, "") === site.web;
    return asString(asObject(asArray(logins).find(isForSite)).token);
  } catch {
    // Another tool's broken settings mean no login, and the push still gives a link.
    return undefined;
  }
}

const hostOf = (site: Site): string => new URL(site.web).host;
const TEA = { name: "tea", login: "tea login add", token: teaLogin };
const CLIS: Record<ForgeKind, { name: string; login: string; token(site: Site): string | undefined }> = {
  github: {
    name: "gh",
    login: "gh auth login",
    token: (site) => askCli("gh", ["auth", "token", "--hostname", hostOf(site)]),
  },
  gitlab: {
    name: "glab",
    login: "glab auth login",
    token: (site) => askCli("glab", ["config", "get", "token", "--host", hostOf(site)]),
  },
  gitea: TEA,
  forgejo: TEA,
};

export function findToken(site: Site, entries: string[]): Token | undefined {
  const variable = variablesFor(site, entries).find((name) => process.env[name]?.trim());
  const cli = CLIS[site.kind];
  const value = (variable ? process.env[variable] : cli.token(site))?.trim();
  // Anything else is no token, and would be quoted in the error about an invalid header.
  if (!value || !/^[!-~]+$/.test(value)) return undefined;
  return { value, source: variable ?? `the login of ${cli.name}` };
}

/** How to give mem a token for this site: "set GH_TOKEN, or run `gh auth login`". */
export function howToLogIn(site: Site, entries: string[]): string {
  const [variable] = variablesFor(site, entries);
  return `${variable ? `set ${variable}, or ` : ""}run \`${CLIS[site.kind].login}\``;
}
