// Checks the first four real agents, or any that are named, and compares the outcomes that do not depend on a race.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { followEveryLink, launch, openReport } from "../support/browser.js";
import { AGENTS, checkRealAgent, configOf } from "./agents.js";

/** Whether these give an error can depend on a race inside the agent. */
const RACY = /^(cancel\/|process\/hang|turn\/not-inserted|tool\/status-order|session\/(close|isolation))/;

const WITH_CHILDREN = ["announced", "identity", "messages", "state", "permission", "cancel", "text"].map(
  (name) => `subagent/${name}`,
);

const WITH_STATUS_AND_TITLES = ["auth/status", "auth/status-secrets", "session/title", "session/title-kept"];

/** `errors` are the only other rules that give one. */
const EXPECTED = {
  claude: {
    // It gives a bad call's argument, an object, as the title.
    errors: ["schema/valid"],
    failed: ["turn/max-tokens", "tool/absolute-paths"],
    passed: [
      "subagent/read-only",
      "model/history",
      "model/chosen",
      "tool/batch",
      "config/mode-applies",
      "mcp/isolation",
      "turn/compaction",
      "model/reasoning-signature",
      "tool/diff",
      "turn/usage",
      "turn/refusal",
      "turn/model-error",
      "turn/plan",
      "cancel/tool-process-stopped",
      "desktop/no-modes",
      ...WITH_CHILDREN,
    ],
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
      "process/growth",
    ],
    passed: [
      "model/history",
      "model/reasoning-signature",
      "turn/usage",
      "turn/plan",
      "desktop/no-modes",
      "tool/write-works",
      "tool/file-change",
      "subagent/read-only",
      "turn/compaction",
      ...WITH_STATUS_AND_TITLES,
      ...WITH_CHILDREN,
    ],
  },
  gemini: {
    errors: ["desktop/no-modes"],
    failed: [
      "turn/max-tokens",
      "turn/refusal",
      "turn/plan",
      "turn/model-error",
      "tool/write-works",
      "session/replay-content",
      "cancel/stop-reason",
    ],
    passed: ["tool/diff", "tool/batch", "turn/usage", "cancel/tool-process-stopped"],
  },
  grok: {
    errors: ["session/known-session"],
    failed: [
      "turn/max-tokens",
      "turn/stop-reason",
      "turn/slash-command",
      "turn/fillers",
      "cancel/model-request-aborted",
      "tool/output-growth",
      "mcp/connects",
      "model/attachments",
      "model/text-intact",
    ],
    passed: [
      "session/load-replay",
      "mcp/tool",
      "turn/text-intact",
      "turn/refusal",
      "turn/model-error",
      "turn/plan",
      "permission/honoured",
    ],
  },
  pi: {
    errors: ["auth/terminal-method", "desktop/during-turn"],
    failed: ["session/isolation", "turn/model-error", "mcp/connects"],
    passed: [
      "desktop/no-modes",
      "desktop/terminal-content",
      "tool/file-change",
      "turn/text-intact",
      "model/tool-pairing",
      "model/tool-results",
      "model/history",
    ],
  },
  cline: {
    errors: ["config/boolean-option"],
    failed: ["mcp/connects", "tool/announced", "tool/status", "turn/link-reaches-model", "config/mode-applies"],
    passed: [
      "desktop/command-runs",
      "desktop/during-turn",
      "tool/offered",
      "tool/write-works",
      "tool/file-change",
      "permission/allowed-runs",
    ],
  },
  nanocoder: {
    errors: ["session/resume", "session/cwd", "desktop/no-modes"],
    failed: ["tool/write-works", "session/close", "cancel/next-turn"],
    passed: ["turn/streaming", "turn/plan", "turn/text-intact"],
  },
  mastra: {
    errors: ["transport/stdout-json", "session/cwd", "model/message-form", "desktop/no-modes"],
    failed: ["session/isolation", "turn/plan", "turn/echo"],
    passed: ["desktop/command-runs", "tool/write-works"],
  },
  opencode: {
    errors: ["capability/fs", "subagent/permission"],
    failed: ["turn/max-tokens", "turn/plan", "tool/absolute-paths", "tool/output-growth", "mcp/isolation"],
    passed: [
      "model/history",
      "tool/batch",
      "tool/diff",
      "turn/refusal",
      "turn/model-error",
      "cancel/tool-process-stopped",
      "desktop/no-modes",
    ],
  },
};
const PASSED_IN_V2 = [
  ...WITH_CHILDREN,
  "subagent/mirror",
  "turn/receipt",
  "turn/while-busy",
  "turn/model-error",
  "permission/withdrawn",
  "tool/patch",
  "tool/terminal-data",
  "tool/background",
  "tool/cancel",
  "turn/compaction",
  "desktop/command-output",
];
const EXPECTED_IN_V2 = {
  claude: {
    errors: ["session/replay-marker", "turn/idempotency", "subagent/resume"],
    failed: ["turn/max-tokens", "turn/background-field"],
    passed: [...PASSED_IN_V2, "subagent/read-only", "turn/refusal", "cancel/held-prompt"],
  },
  codex: {
    errors: ["jsonrpc/error-code"],
    failed: [
      "schema/open-enum",
      "turn/max-tokens",
      "turn/refusal",
      "turn/background-field",
      "cancel/tool-process-stopped",
    ],
    passed: [
      ...PASSED_IN_V2,
      "session/replay-marker",
      "turn/idempotency",
      "subagent/read-only",
      "subagent/resume",
      ...WITH_STATUS_AND_TITLES,
    ],
  },
};
/** Of the first four. */
const PASSED_BY_ALL = [
  "schema/valid",
  "turn/text-intact",
  "permission/honoured",
  "permission/allowed-runs",
  "desktop/command-runs",
  "session/cwd",
  "mcp/connects",
  "mcp/tool",
  "mcp/tool-list",
  "mcp/tool-error",
  "mcp/cancel",
  "model/tool-pairing",
  "model/message-form",
  "model/request-form",
  "model/prompt",
  "model/text-intact",
  "model/isolation",
  "model/tool-results",
  "tool/as-called",
  "turn/queued",
];
/** With an API key, Codex does not ask its model for the text of its reasoning. */
const SHOW_REASONING = ["claude", "gemini", "opencode"];

const scratch = mkdtempSync(join(tmpdir(), "acp-check-real-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));
const HTML = join(scratch, "report.html");

/** The browser runs only between agents, so that it takes no time from their trials. */
async function linksInViewer() {
  const browser = await launch();
  try {
    return await followEveryLink(await openReport(browser, HTML));
  } finally {
    await browser.close();
  }
}

async function compare(agent, { errors, failed, passed }, ...flags) {
  const { report, screen, seconds } = checkRealAgent(agent, ["--config", configOf(agent), "--html", HTML, ...flags]);
  const name = [agent, ...flags].join(" ");
  console.log(`\n==== ${name}: ${seconds.toFixed(0)} s\n${screen}`);
  const erring = new Set(
    report.findings.filter(({ severity, rule }) => severity === "error" && !RACY.test(rule)).map(({ rule }) => rule),
  );
  assert.deepEqual([...erring], errors, `${name}: rules with an error`);
  const held = report.cancellations.filter(({ scenario }) => scenario === "cancel/mid-stream");
  assert.ok(
    held.length > 0 && held.every(({ outcome, survived }) => outcome === "cancelled" && !survived),
    `${name}: a cancel in mid-stream`,
  );
  const swept = report.cancelMap.points.filter(({ outcome }) => outcome);
  assert.ok(swept.length >= 25, `${name}: the sweep's trials`);
  for (const [outcome, ids] of Object.entries({
    failed,
    passed: [
      ...passed,
      ...(AGENTS.includes(agent) ? PASSED_BY_ALL.filter((id) => !errors.includes(id)) : []),
      ...(SHOW_REASONING.includes(agent) ? ["turn/reasoning"] : []),
    ],
  })) {
    for (const id of ids) assert.equal(report.rules.find((rule) => rule.id === id).outcome, outcome, `${name}: ${id}`);
  }
  assert.ok((await linksInViewer()) > report.cancellations.length, `${name}: the viewer's links`);
}

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : AGENTS) {
  const { passed } = EXPECTED[name];
  await compare(name, {
    ...EXPECTED[name],
    passed: AGENTS.includes(name) ? [...passed, "desktop/no-terminal"] : passed,
  });
  if (name in EXPECTED_IN_V2) await compare(name, EXPECTED_IN_V2[name], "--protocol", "2");
}
