// Checks the real agents, or those that are named, and compares the outcomes that do not depend on a race.
import assert from "node:assert/strict";
import { AGENTS, checkRealAgent } from "./agents.js";

/** `errors` are the only rules that may give one. `racy` ones may give one too, or not. */
const EXPECTED = {
  claude: {
    errors: [],
    failed: ["turn/max-tokens"],
    passed: ["turn/refusal", "turn/model-error", "turn/plan", "cancel/tool-process-stopped", "desktop/no-modes"],
  },
  codex: {
    errors: [],
    failed: [
      "turn/max-tokens",
      "turn/refusal",
      "turn/model-error",
      "turn/stop-reason",
      "cancel/tool-process-stopped",
      "desktop/terminal-content",
    ],
    passed: ["turn/plan", "desktop/no-modes"],
  },
  gemini: {
    errors: ["desktop/no-modes"],
    failed: ["turn/max-tokens", "turn/refusal", "turn/plan", "tool/write-works"],
    passed: ["turn/model-error", "cancel/tool-process-stopped"],
  },
  opencode: {
    errors: ["capability/fs"],
    racy: ["cancel/stop-reason", "process/hang"],
    failed: ["turn/max-tokens", "turn/plan"],
    passed: ["turn/refusal", "turn/model-error", "cancel/tool-process-stopped", "desktop/no-modes"],
  },
};
const PASSED_BY_ALL = [
  "schema/valid",
  "turn/text-intact",
  "cancel/model-request-aborted",
  "permission/honoured",
  "permission/allowed-runs",
  "desktop/no-terminal",
  "desktop/command-runs",
  "session/cwd",
  "mcp/connects",
];

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : AGENTS) {
  const { report, screen, seconds } = checkRealAgent(name);
  console.log(`\n==== ${name}: ${seconds.toFixed(0)} s\n${screen}`);
  const { errors, racy = [], failed, passed } = EXPECTED[name];
  const erring = new Set(
    report.findings
      .filter(({ severity, rule }) => severity === "error" && !racy.includes(rule))
      .map(({ rule }) => rule),
  );
  assert.deepEqual([...erring], errors, `${name}: rules with an error`);
  for (const [outcome, ids] of Object.entries({ failed, passed: [...passed, ...PASSED_BY_ALL] })) {
    for (const id of ids) assert.equal(report.rules.find((rule) => rule.id === id).outcome, outcome, `${name}: ${id}`);
  }
}
