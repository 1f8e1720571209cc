import { execFileSync } from "node:child_process";

/** Tests drive the built CLI, so it must be the build of the source under test. */
export default function build() {
  execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
}
