// Judges material that is not ours to ship: check.js FOLDER, where FOLDER holds recordings/, recordings-v2/, recordings-clients/, registries/ and cases/.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { BIN } from "../real-agents/agents.js";

const [, , folder] = process.argv;
const reportOf = (...args) =>
  JSON.parse(spawnSync(process.execPath, [BIN, ...args, "--json", "-"], { encoding: "utf8" }).stdout);
const findingsOf = (...args) => reportOf(...args).findings;

const recordings = readdirSync(join(folder, "recordings")).sort();
const errors = findingsOf("lint", join(folder, "recordings")).filter(({ severity }) => severity === "error");
assert.equal(recordings.length, 40);
assert.deepEqual(
  Object.fromEntries(errors.map(({ rule, scenarios }) => [rule, scenarios.map((path) => basename(path))])),
  {
    "cancel/stop-reason": ["opencode-cancel-immediate.ndjson"],
    "desktop/no-modes": recordings.filter((name) => name.startsWith("gemini-")),
  },
);

// The faults that the notes on the recordings name, and that show on the wire. Each has the recordings that show it.
const FAULTS_IN_V2 = {
  "error jsonrpc/error-code unknown-cursor": ["codex-v2-errors"],
  "error jsonrpc/error-code unknown-session": ["claude-v2-errors"],
  "error session/replay-marker missing": ["claude-v2-resume-replay", "claude-v2-subagent-replay"],
  "error subagent/resume no-marker": ["claude-v2-subagent-replay"],
  "error turn/idempotency inserted-again": ["claude-v2-idempotency"],
  "warning cancel/tool-process-stopped tool": ["codex-v2-cancel-tool", "codex-v2-terminal-cancel"],
  "note jsonrpc/error-code child-session": ["claude-v1-subagent", "claude-v2-subagent"],
  "note subagent/read-only session/close": ["claude-v1-subagent", "claude-v2-subagent"],
  "warning turn/background-field session": ["codex-v2-resume-replay", "codex-v2-subagent-replay"],
  "warning turn/background-field subagent": ["claude-v2-subagent-replay", "codex-v2-subagent-replay"],
  "warning turn/max-tokens max-tokens": ["claude-v2-max-tokens", "codex-v2-max-tokens"],
  "warning turn/refusal refusal": ["codex-v2-refusal"],
};
const NEARLY_EVERYWHERE = [
  "warning schema/open-enum configOptions[].category collaboration_mode",
  "note schema/meta-keys prefix",
];
assert.equal(readdirSync(join(folder, "recordings-v2")).length, 41);
const shownBy = {};
for (const { severity, rule, subject, scenarios } of findingsOf("lint", join(folder, "recordings-v2"))) {
  const fault = `${severity} ${rule} ${subject}`;
  shownBy[fault] = [...(shownBy[fault] ?? []), ...scenarios.map((path) => basename(path, ".ndjson"))];
}
assert.deepEqual(
  Object.fromEntries(Object.entries(shownBy).filter(([fault]) => fault.startsWith("error") || fault in FAULTS_IN_V2)),
  FAULTS_IN_V2,
);
for (const fault of NEARLY_EVERYWHERE) assert.ok(shownBy[fault].length > 15, fault);

// Other clients' recordings. Those named `probe` are of an agent that misbehaves on purpose, and the rest of a sound one.
const ofClients = readdirSync(join(folder, "recordings-clients")).map((name) =>
  join(folder, "recordings-clients", name),
);
assert.equal(ofClients.length, 14);
const sound = reportOf("lint", ...ofClients.filter((path) => !basename(path).includes("probe")));
assert.deepEqual([sound.verdict, sound.findings], ["pass", []]);
assert.match(sound.notices.join("\n"), /killed-mid-turn.*judged up to there/);
const OF_PROBES = {
  "error cancel/stop-reason tool": ["zed"],
  // What the real clients were seen to do with the same messages.
  "error client/drops untitled-permission": ["zed"],
  "warning client/drops unannounced-update": ["zed"],
  "warning client/drops reused-id": ["zed"],
  "warning client/drops unknown-status": ["zed"],
  "warning client/drops unknown-terminal": ["codecompanion", "zed"],
  "warning client/drops late-text": ["codecompanion"],
  "warning client/drops extension-request": ["codecompanion"],
  "warning terminal/command shell-line": ["acpx", "zed"],
  "note jsonrpc/request-refused fs/read_text_file": ["acpx", "codecompanion", "zed"],
  "note jsonrpc/request-refused fs/write_text_file": ["acpx", "zed"],
  "note jsonrpc/request-refused terminal/create": ["acpx"],
  "warning tool/terminal-id never-created": ["acpx", "zed"],
  "warning tool/terminal-id released": ["acpx", "zed"],
};
const ofProbes = {};
for (const { severity, rule, subject, scenarios } of findingsOf("lint", ...ofClients)) {
  const fault = `${severity} ${rule} ${subject}`;
  if (Object.keys(OF_PROBES).some((known) => known.includes(` ${rule} `)))
    ofProbes[fault] = [...(ofProbes[fault] ?? []), ...scenarios.map((path) => basename(path).split("-")[0])].sort();
}
assert.deepEqual(ofProbes, OF_PROBES);
// The user's next prompt follows the cancel, and excuses nothing.
assert.deepEqual(
  findingsOf("lint", join(folder, "recordings-clients", "zed-0.226.4-probe-stop-then-prompt.ndjson"))
    .filter(({ severity }) => severity !== "note")
    .map(({ severity, rule }) => `${severity} ${rule}`),
  ["error cancel/stop-reason"],
);

// Their programs are made up, so what they show of this machine is left aside.
const REGISTRIES = {
  "01": [],
  "02": [],
  "03": ["warning registry/platform heron-path windows-arm64", "warning registry/batch-wrapper heron-batch"],
  "04": ["error registry/platform relay-gate darwin-arm64"],
  "05": [],
  "06": [],
};
for (const name of readdirSync(join(folder, "registries"))) {
  const findings = findingsOf("registry", join(folder, "registries", name)).filter(
    ({ rule, severity }) => rule !== "registry/command" && severity !== "note",
  );
  assert.deepEqual(
    findings.map(({ severity, rule, subject }) => `${severity} ${rule} ${subject}`),
    REGISTRIES[name.slice(0, 2)],
    name,
  );
}
console.log("The recordings and the registries get the expected findings.");

// The small agents that show the faults of release 0.1, each with the exit code and the errors and warnings that it is due.
const scratch = mkdtempSync(join(tmpdir(), "acp-check-cases-"));
const agent = (name, ...args) => ["--", process.execPath, join(folder, "cases", `${name}.mjs`), ...args];
const troubled = (mode) => agent("troubled", mode, join(mkdtempSync(join(scratch, "state-")), "file"));
const only = (...ids) => ids.flatMap((id) => ["--only", id]);
const SOME = only("turn", "cancel/idle");
// ordinary.js has every pair of these habits.
const HABITS = [
  "router xml-prompt local-summary",
  "title-ja json-prompt reminder",
  "planner router summarises allowlist",
];
// With any habits, it mishandles a call whose arguments are malformed.
const KNOWN = join(import.meta.dirname, "ordinary.baseline.json");
const ordinary = (habits) => agent("ordinary", ...habits.split(" "));
const CASES = [
  ...HABITS.map((habits) => [
    ["--strict", "--baseline", KNOWN, ...only("turn/several", "tool/rounds"), ...ordinary(habits)],
    0,
    [],
  ]),
  [[...SOME, ...troubled("errors-after-first")], 3, []],
  // It has no model, so the run stops after its first turn.
  [["--scripted-model", ...only("turn/text", "cancel/request"), ...troubled("errors-after-first")], 3, []],
  [[...SOME, ...troubled("limited-after-first")], 3, []],
  [
    ["--timeout", "4s", ...only("turn/text", "cancel/mid-stream"), ...troubled("silent-after-cancel")],
    1,
    ["error cancel/next-turn"],
  ],
  [[...only("turn/text", "handshake/early-request"), ...troubled("crashes-when-early")], 0, ["warning process/crash"]],
  [
    ["--timeout", "4s", ...only("turn/text", "session/concurrent"), ...troubled("deadlocks")],
    1,
    ["error session/isolation"],
  ],
  [["--scripted-model", ...SOME, ...troubled("ok")], 3, []],
  [[...only("cancel/tool"), ...troubled("ok")], 3, []],
  [["--timeout", "4s", ...only("turn/text"), ...troubled("reads-by-line")], 0, []],
  [[...only("turn/text"), ...troubled("one-mode")], 0, []],
  [[...only("session/delete"), ...troubled("keeps-live-sessions")], 0, []],
  [[...only("cancel/mid-stream"), ...troubled("misspells-cancelled")], 1, ["error schema/valid"]],
  [[...only("cancel/mid-stream"), ...agent("ordinary", "late-abort")], 0, ["warning cancel/model-request-aborted"]],
  [[...only("cancel/tool"), ...agent("ordinary", "late-kill")], 0, ["warning cancel/tool-process-stopped"]],
  [
    ["--cancel-budget", "500ms", ...only("cancel/sweep"), ...agent("ordinary", "slow-stop=2700")],
    1,
    ["error cancel/latency"],
  ],
  [["--scripted-model", "--timeout", "3s", ...only("turn/text"), ...agent("freezes-client", "clean")], 0, []],
  [
    [
      "--scripted-model",
      "--env",
      "CI_CACHE_KEY=workspace",
      "--env",
      "KEY_MODE=cancelled",
      ...agent("reported-faults", "clean"),
    ],
    0,
    // It drops the words of its provider's errors.
    ["warning turn/model-error", "warning model/full-context"],
  ],
];
try {
  for (const [args, exitCode, faults] of CASES) {
    const { stdout, stderr, status } = spawnSync(process.execPath, [BIN, "--json", "-", ...args], { encoding: "utf8" });
    const found = JSON.parse(stdout).findings.flatMap(({ severity, rule, known }) =>
      severity === "note" || known ? [] : `${severity} ${rule}`,
    );
    assert.deepEqual([status, found], [exitCode, faults], `${args.join(" ")}\n${stderr}`);
  }
} finally {
  rmSync(scratch, { recursive: true });
}
console.log("The cases get the expected verdicts.");
