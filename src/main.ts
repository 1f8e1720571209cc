#!/usr/bin/env node
// A hook runs on every prompt, so it is sent to its own small bundle before any library loads.
const args = process.argv.slice(2);
const command = args[0] === "--repo" ? args[2] : args[0]?.startsWith("--repo=") ? args[1] : args[0];
const wantsHelp = args.includes("--help") || args.includes("-h");

if (command === "hook" && !wantsHelp) import("./hook/main.ts").then(({ runHook }) => runHook(args));
else import("./cli/main.ts").then(({ runCli }) => runCli(args));
