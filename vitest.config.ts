import { defineConfig } from "vitest/config";

// These suites need programs or a registry that `npm test` must not depend on.
const separate = ["hosts", "gitea", "package"];
const shared = { testTimeout: 180_000, hookTimeout: 180_000, setupFiles: ["test/support/isolate.ts"] };

export default defineConfig({
  test: {
    globalSetup: ["test/support/build.ts"],
    maxWorkers: "100%",
    projects: [
      { test: { ...shared, name: "core", include: ["test/**/*.test.ts"], exclude: ["test/live/**"] } },
      ...separate.map((name) => ({ test: { ...shared, name, include: [`test/live/${name}/*.test.ts`] } })),
    ],
  },
});
