// Preloaded to print a process's peak memory, in kilobytes, on stderr.
const fs = require("node:fs");

process.on("exit", () => {
  // On Linux, `maxRSS` starts from the parent's.
  const status = process.platform === "linux" ? fs.readFileSync("/proc/self/status", "utf8") : "";
  fs.writeSync(2, /VmHWM:\s*(\d+)/.exec(status)?.[1] ?? String(process.resourceUsage().maxRSS));
});
