import { defineConfig } from "vitest/config";

/** These start no process and change no global, so they can share a worker's loaded modules. */
const PURE = "test/{session,judge,protocol,rules,testing}/**/*.test.ts";
/** What depends most on Node's own ways, and one whole run. CI runs these on every version of Node. */
const SMOKE = ["test/machine/**/*.test.ts", "test/cli/{demo,setup}.test.ts", "test/**/{gateway/*,gateway*}.test.ts"];
const SLOW = "test/e2e/**/*.test.ts";

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Most tests wait on agent processes, and more at once would only starve them.
    maxWorkers: 2,
    maxConcurrency: 3,
    env: { GITHUB_ACTIONS: "", NO_COLOR: "1" },
    setupFiles: "test/support/clear-up.ts",
    projects: [
      { extends: true, test: { name: "pure", include: [PURE], isolate: false } },
      { extends: true, test: { name: "smoke", include: SMOKE, exclude: [SLOW] } },
      { extends: true, test: { name: "quick", include: ["test/**/*.test.ts"], exclude: [PURE, ...SMOKE, SLOW] } },
      { extends: true, test: { name: "slow", include: [SLOW] } },
    ],
  },
});
