import { git } from "./run.ts";

/** Such as "2.39.5". */
export const gitVersion = (cwd: string): string => git(cwd, ["--version"]).replace("git version ", "");
