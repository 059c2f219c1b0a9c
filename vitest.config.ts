import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Most tests wait on agent processes, and more at once would only starve them.
    maxWorkers: 2,
    maxConcurrency: 3,
    env: { GITHUB_ACTIONS: "", NO_COLOR: "1" },
  },
});
