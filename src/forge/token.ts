// Each variable belongs to one site, so a token never goes to a forge that merely is of the same kind.
import { CLIS } from "./logins.ts";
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

export function findToken(site: Site, entries: string[]): Token | undefined {
  const variable = variablesFor(site, entries).find((name) => process.env[name]?.trim());
  const cli = CLIS[site.kind];
  const value = (variable ? process.env[variable] : cli.token(site.web))?.trim();
  // Anything else is no token, and would be quoted in the error about an invalid header.
  if (!value || !/^[!-~]+$/.test(value)) return undefined;
  return { value, source: variable ?? `the login of ${cli.name}` };
}

/** How to give mem a token for this site: "set GH_TOKEN, or run `gh auth login`". */
export function howToLogIn(site: Site, entries: string[]): string {
  const [variable] = variablesFor(site, entries);
  return `${variable ? `set ${variable}, or ` : ""}run \`${CLIS[site.kind].login}\``;
}
