/** A remote's URL in parts, without its login. */
export interface Address {
  /** In lower case, without the port. */
  hostname: string;
  /** Scheme, host and port, for a remote that git reaches over HTTP. An SSH port says nothing about the web's. */
  origin?: string;
  /** `owner/name` or `group/subgroup/name`, without `.git`. */
  path: string;
}

const SCP_LIKE = /^(?:[^@/]+@)?(\[[^\]/]+\]|[^:/\\]{2,}):(?!\/\/)(.+)$/;

export const parseUrl = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);

/** Undefined for a remote that is a folder on this machine. */
export function parseAddress(remoteUrl: string): Address | undefined {
  const scp = SCP_LIKE.exec(remoteUrl);
  const url = parseUrl(scp ? `ssh://${scp[1]}/${scp[2]}` : remoteUrl);
  if (!url?.hostname || url.protocol === "file:") return undefined;
  const path = url.pathname.replace(/^\/+|(\.git)?\/*$/g, "");
  if (!path) return undefined;
  return {
    hostname: url.hostname.toLowerCase(),
    origin: /^https?:$/.test(url.protocol) ? url.origin : undefined,
    path,
  };
}
