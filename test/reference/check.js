// Judges material that is not ours to ship: check.js FOLDER, where FOLDER holds recordings/ and registries/.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { BIN } from "../real-agents/agents.js";

const [, , folder] = process.argv;
const findingsOf = (...args) =>
  JSON.parse(spawnSync(process.execPath, [BIN, ...args, "--json", "-"], { encoding: "utf8" }).stdout).findings;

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
