import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FAULTS, REGISTRY_FAULTS } from "../../fixtures/faults/index.js";
import { lint } from "../../src/index.js";
import { ALL_RULES, RULES } from "../../src/rules/index.js";
import { folderWith, reportFrom } from "../support/cli.js";
import { UNSEEN_IN_DEMO } from "../support/demo.js";
import { faultsOf } from "../support/traces.js";

test("the demo passes, and a scenario that does not apply starts no process", async () => {
  const traces = folderWith();
  const { report, exitCode, screen } = await reportFrom(["demo", "--trace-dir", traces]);
  expect(faultsOf(report), screen).toEqual([]);
  expect(exitCode).toBe(0);
  const ofV1 = report.rules.filter(
    ({ reasonKind }, index) => RULES[index].protocolVersion !== 2 && reasonKind !== "other-client",
  );
  // Every other rule has its passing case here, or with another client.
  expect(ofV1.flatMap(({ id, outcome }) => (outcome === "passed" ? [] : id)).sort()).toEqual(UNSEEN_IN_DEMO);
  expect(Object.keys(report.appetite)).toEqual(["startupMs", "firstTokenMs", "memoryBytes"]);
  expect(screen).toMatch(/^Cancels +(\d+) of \1 answered "cancelled"; median/m);
  expect(screen).toMatch(/^Prompt cache +(99|100)% of what \d+ requests/m);
  const lines = screen.split("\n").filter((line) => line !== "" && !/^\d+ of \d+ done/.test(line));
  expect(lines.length, screen).toBeLessThanOrEqual(12);
  expect(readFileSync(join(traces, "mcp.http.ndjson"), "utf8")).not.toContain("spawn");
  expect(await lint([traces])).toEqual(report);
});

test("every rule has a named fault", () => {
  const tripped = new Set([...FAULTS.values(), ...REGISTRY_FAULTS.values()].flatMap(({ trips }) => trips));
  expect(ALL_RULES.map(({ id }) => id).filter((id) => !tripped.has(id))).toEqual([]);
});
