// The traces, baselines and config beside this file were written by or for the first release, and the snapshot by the
// first that had one. They are never updated.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, faulty, folderWith, reportFrom } from "../support/cli.js";

const cwd = import.meta.dirname;
const expected = (name) => JSON.parse(readFileSync(join(cwd, "expected", name), "utf8"));

test("its traces give its findings, evidence and measurements", async () => {
  const { report } = await reportFrom(
    ["lint", "traces", "--config", join(folderWith({ "none.json": {} }), "none.json")],
    { cwd },
  );
  const { findings, rules, cancellations, stopReasons, ...rest } = expected("lint.json");
  // Wording is free to change: a finding's own, and that of the harness's lines of evidence.
  const unworded = ({ message, fix, count, evidence, ...finding }) => ({
    ...finding,
    evidence: evidence.map(({ text, ...line }) => (line.from === "harness" ? line : { ...line, text })),
  });
  expect(report).toMatchObject({ ...rest, findings: findings.map(unworded) });
  // Rows have gained their place in the trace since.
  const unplaced = (rows) => rows.map(({ event, ...row }) => row);
  expect(unplaced(report.cancellations)).toEqual(expect.arrayContaining(cancellations));
  expect(unplaced(report.stopReasons)).toEqual(expect.arrayContaining(stopReasons.filter(({ right }) => right)));
  expect(report.rules.map(({ id }) => id)).toEqual(expect.arrayContaining(rules.map(({ id }) => id)));
});

test("its config opens, with its module and its baseline", async () => {
  const { report, exitCode } = await reportFrom([], { cwd });
  expect(exitCode).toBe(0);
  expect(report.findings).toMatchObject([{ rule: "turn/max-tokens", severity: "error", known: true }]);
  expect(report.scenarios.at(-1)).toMatchObject({ id: "ours/tour", status: "ran" });
});

test("its baseline covers its traces, and an update leaves that as it is", async () => {
  const copy = folderWith();
  for (const name of ["traces", "traces-baseline.json"]) cpSync(join(cwd, name), join(copy, name), { recursive: true });
  const { exitCode } = await cli(["lint", "traces", "--baseline", "traces-baseline.json", "--update-baseline"], {
    cwd: copy,
  });
  expect([exitCode, readFileSync(join(copy, "traces-baseline.json"), "utf8")]).toEqual([
    0,
    readFileSync(join(cwd, "traces-baseline.json"), "utf8"),
  ]);
});

test("its snapshot opens, and shows a lost capability", async () => {
  const args = [
    "--snapshot",
    join(cwd, "snapshot.yaml"),
    "--only",
    "turn/text",
    ...faulty("lost-capability"),
    "--model",
  ];
  const { report } = await reportFrom(args, { cwd: folderWith() });
  expect(report.findings.flatMap(({ diff = [] }) => diff)).toContain("-   - sessionCapabilities.list");
});
