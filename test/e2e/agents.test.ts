import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lint } from "../../src/index.js";
import { faulty, folderWith, odd, outcomeOf, reportFrom, SAMPLE, slowToStart } from "../support/cli.js";
import { faultsOf } from "../support/traces.js";

const tracesIn = (folder) => readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));

test("the sample agent passes with no model too", async () => {
  const { report, screen } = await reportFrom(["--strict", "--", ...SAMPLE]);
  expect(report.verdict, screen).toBe("pass");
  expect(report.rules.find(({ id }) => id === "turn/max-tokens")).toMatchObject({
    outcome: "not-exercised",
    reason: "the agent uses no model",
  });
});

test("an agent that answers at once passes, with cancellation not exercised", async () => {
  const { report, exitCode } = await reportFrom(odd("instant"));
  expect([exitCode, outcomeOf(report, "cancel/stop-reason")]).toEqual([0, "not-exercised"]);
});

test("an agent that stops at once and says end_turn fails without the scripted model", async () => {
  const { report, exitCode } = await reportFrom([
    "--only",
    "cancel/mid-stream",
    "--only",
    "cancel/immediate",
    ...odd("stops-as-end-turn"),
  ]);
  expect(report.findings.map(({ rule, subject, count }) => [rule, subject, count])).toEqual([
    ["cancel/stop-reason", "immediate", 10],
    ["cancel/stop-reason", "mid-stream", 3],
  ]);
  expect(exitCode).toBe(1);
});

test("an agent that never calls the scripted model is told what to set", async () => {
  const { report } = await reportFrom(["--scripted-model", "--only", "stop", "--only", "turn/text", ...odd("instant")]);
  expect(report.notices.join()).toContain("{modelUrl}");
  expect(outcomeOf(report, "turn/max-tokens")).toBe("not-exercised");
});

test("--permissions reject never allows a tool", async () => {
  const traces = folderWith();
  await reportFrom([
    "--permissions",
    "reject",
    "--scripted-model",
    "--only",
    "tool",
    "--only",
    "capability",
    "--trace-dir",
    traces,
    ...SAMPLE,
    "--model",
  ]);
  const answers = tracesIn(traces)
    .join()
    .match(/selected\\",\\"optionId\\":\\"\w+/g);
  expect(answers.filter((answer) => answer.endsWith("reject")).length).toBeGreaterThan(2);
  expect(answers.filter((answer) => answer.endsWith("allow"))).toEqual([]);
});

test("an agent that is slow to start has its processes shared, and no less is found", async () => {
  const flags = [
    "--scripted-model",
    "--jobs",
    "2",
    "--repeat",
    "1",
    ...["turn", "stop", "tool", "session", "cancel/mid-stream"].flatMap((glob) => ["--only", glob]),
  ];
  const [shared, isolated] = [folderWith(), folderWith()];
  const agent = slowToStart([...faulty("token-limit-as-end-turn"), "--model"]);
  const [sharing, isolating] = await Promise.all([
    reportFrom([...flags, "--trace-dir", shared, "--", ...agent]),
    reportFrom([...flags, "--isolate", "--trace-dir", isolated, "--", ...agent]),
  ]);
  expect(tracesIn(shared).filter((trace) => trace.includes('"takeover"')).length).toBeGreaterThan(10);
  expect(tracesIn(isolated).join()).not.toContain('"takeover"');
  expect(faultsOf(sharing.report)).toEqual(["turn/max-tokens"]);
  expect(sharing.report.rules).toEqual(isolating.report.rules);
  expect(await lint([shared])).toEqual(sharing.report);
});
