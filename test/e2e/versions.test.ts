import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lint } from "../../src/index.js";
import {
  BIN,
  cli,
  faultLines,
  faulty,
  folderWith,
  oddV2,
  only,
  outcomeOf,
  reportFrom,
  SAMPLE,
} from "../support/cli.js";
import { ROWS } from "../support/requirements-v2.js";

const V2 = ["--protocol", "2"];
const BOTH = ["--protocol", "both"];
const TEXT = only("turn/text");
const WITH_MODEL = ["--scripted-model", "--", ...SAMPLE, "--model"];

test("the sample agent passes in v2, and each row's scenarios exercise its rules", async () => {
  const traces = folderWith();
  const { report, screen } = await reportFrom(["demo", ...V2, "--trace-dir", traces]);
  expect(report.findings, screen).toEqual([]);
  expect(screen).toMatch(/v2 is a preview.*sdk 2\.\d+\.\d+/);
  expect(await lint([traces])).toEqual(report);

  const passedIn = {};
  for (const name of readdirSync(traces)) {
    const { rules } = await lint([join(traces, name)]);
    passedIn[name.replace(".v2.ndjson", "").replace(".", "/")] = rules.flatMap(({ id, outcome }) =>
      outcome === "passed" ? id : [],
    );
  }
  const unexercised = ROWS.flatMap(({ id, rules, scenarios }) =>
    rules
      .filter((rule) => !scenarios.some((scenario) => passedIn[scenario]?.includes(rule)))
      .map((rule) => `${id} ${rule}`),
  );
  // These need a flag, v1, or something that the sample agent does not have.
  expect(unexercised).toEqual([
    "V24 schema/meta-keys",
    "V26 auth/authenticate",
    "V27 auth/logout",
    "V33 session/additional-directories",
    "V56 turn/max-requests",
    "S1 capability/updates",
  ]);
});

test("an agent with odd but legal habits is not blamed", async () => {
  const agent = oddV2(
    "only-v2",
    "no-subject",
    "no-background",
    "whole-messages",
    "snapshots",
    "repeats-states",
    "own-updates",
  );
  const { report, screen } = await reportFrom([
    ...V2,
    "--scripted-model",
    "--skip",
    "cancel/sweep",
    "--repeat",
    "1",
    "--",
    ...agent,
  ]);
  expect([report.verdict, report.findings], screen).toEqual(["pass", []]);
});

test("by default, an agent that also speaks v2 gets a note, and one with only v2 is told what to pass", async () => {
  const { report } = await reportFrom([...only("turn/text", "handshake"), "--", ...SAMPLE]);
  expect(report).toMatchObject({
    verdict: "pass",
    protocolVersion: 1,
    findings: [{ severity: "note", fix: expect.stringContaining("--protocol both") }],
  });
  const refused = await reportFrom([...TEXT, "--", ...oddV2("only-v2")]);
  expect([refused.exitCode, refused.report.findings]).toEqual([3, []]);
  expect(refused.screen).toContain("--protocol 2");
});

test("an agent with only v1 is inconclusive in v2", async () => {
  const { exitCode, screen, report } = await reportFrom([...V2, ...TEXT, "--", ...faulty("ignores-cancel")]);
  expect([exitCode, report.findings]).toEqual([3, []]);
  expect(screen).toContain("--protocol 1");
});

test.each([
  ["both", [...SAMPLE, "--model"], [1, 2]],
  ["only v1", [...faulty("ignores-cancel"), "--model"], [1]],
  ["only v2", oddV2("only-v2"), [2]],
])("--protocol both judges an agent with %s in what it has", async (_, agent, versions) => {
  const { report, screen } = await reportFrom([...BOTH, ...TEXT, "--scripted-model", "--", ...agent]);
  expect([report.verdict, report.findings], screen).toEqual(["pass", []]);
  expect(report.protocols.map(({ version }) => version)).toEqual(versions);
});

test("a turn, generated conversations, a replay and a scenario file run in v2", async () => {
  const folder = folderWith({
    "delegates.yaml": `
id: ours/delegates
steps:
  - prompt: Look into it
    model:
      - delegate: { task: Look at one part, model: [{ say: Found it. }] }
      - say: It was found.
    permission: allow
    expect: { stopReason: end_turn, text: It was found. }
`,
  });
  const traces = join(folder, "traces");
  const turn = await cli(["prompt", "Hi", ...V2, "--cancel-at", "text", "--trace-dir", traces, ...WITH_MODEL]);
  expect(turn.stdout).toMatch(/state_update.*"cancelled"[\s\S]*PASS/);

  const runs = {
    "cancel/stop-reason": ["--replay", join(traces, readdirSync(traces)[0])],
    "turn/receipt": [...V2, "--explore", "1s", "--seed", "1"],
    "subagent/state": [...V2, "--scenario", join(folder, "delegates.yaml"), ...only("ours")],
  };
  for (const [rule, flags] of Object.entries(runs)) {
    const { report, screen } = await reportFrom([...flags, ...WITH_MODEL]);
    expect([faultLines(report), outcomeOf(report, rule)], screen).toEqual([[], "passed"]);
    expect(report.protocols).toMatchObject([{ version: 2 }]);
  }
});

test("lint judges each recorded connection in its own version", async () => {
  const folder = folderWith();
  for (const protocol of ["1", "2"]) {
    const recorded = [process.execPath, BIN, "record", "--out", join(folder, `${protocol}.ndjson`), "--", ...SAMPLE];
    await cli(["prompt", "Hi", "--protocol", protocol, "--", ...recorded]);
  }
  const report = await lint([folder]);
  expect([report.verdict, report.findings]).toEqual(["pass", []]);
  expect(report.protocols).toMatchObject([{ version: 1 }, { version: 2 }]);
  expect(outcomeOf(report, "turn/receipt")).toBe("passed");
});

test("init finds the version of an agent with only v2", async () => {
  const cwd = folderWith();
  const { exitCode, stdout } = await cli(["init", "--", ...oddV2("only-v2")], { cwd });
  expect(exitCode, stdout).toBe(0);
  expect(readFileSync(join(cwd, "acp-check.config.json"), "utf8")).toContain('"protocol": 2');
});
