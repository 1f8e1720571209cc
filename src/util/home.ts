import path from "node:path";

export const userHome = (): string => process.env.HOME || process.env.USERPROFILE || ".";

/** A path under MEM_HOME, which holds all that is private to this user and machine. */
export const memHome = (...parts: string[]): string =>
  path.resolve(process.env.MEM_HOME || path.join(userHome(), ".mem"), ...parts);
