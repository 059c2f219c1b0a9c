import { Chalk } from "chalk";
import { expect, test } from "vitest";
import { TraceJudge } from "../../src/judge/engine/trace-judge.js";
import { reportOf } from "../../src/judge/verdict.js";
import { cancelMapTable } from "../../src/report/cancel-map.js";
import { measurementTables } from "../../src/report/terminal-tables.js";
import { RULES } from "../../src/rules/index.js";
import * as t from "../support/traces.js";

const RIGHT = t.stop("cancelled");
const judge = (...steps) => t.judge([t.OPEN, steps], t.SCENARIO);
const faultsIn = (...steps) =>
  judge(steps).findings.flatMap(({ severity, rule }) => (severity === "note" ? [] : `${severity} ${rule}`));

const RUNNING = [t.calling(), t.effect("running")];
const ENDED = t.toolUpdate({ status: "failed" });

test.for([
  [900, []],
  [1100, ["warning cancel/model-request-aborted"]],
  [2500, ["warning cancel/model-request-aborted"]],
])("a model request that the agent closes %i ms after the cancel gives %j", ([lateMs, faults]) => {
  expect(faultsIn(t.HELD, t.cancel(), RIGHT, t.wait(lateMs), t.modelEnds(true))).toEqual(faults);
});

test.for([
  [900, []],
  [2500, ["warning cancel/tool-process-stopped"]],
])("a command that ends %i ms after the cancel gives %j", ([lateMs, faults]) => {
  expect(faultsIn(RUNNING, t.cancel("tool"), ENDED, RIGHT, t.wait(lateMs), t.effect("stopped"))).toEqual(faults);
});

test("work that stops late beside other scenarios is neither blamed nor passed", () => {
  const crowded = { ...t.cancel(), crowded: true };
  const { findings, rules } = judge(t.HELD, crowded, RIGHT, t.wait(2500), t.modelEnds(true));
  expect(t.faultsOf({ findings })).toEqual([]);
  expect(rules.find(({ id }) => id === "cancel/model-request-aborted").outcome).toBe("not-exercised");
});

const ANSWERED_AT_ONCE = [t.script(true), t.prompt(), t.cancel("immediate"), RIGHT];

test.for([
  ["at once, and waits for its held reply", 7, [t.modelHolds, t.wait(600), t.modelEnds()], 1],
  ["later, and gets its reply", 233, t.modelEnds(), 1],
  ["at once, and hangs up", 25, [t.modelHolds, t.wait(20), t.modelEnds(true)], 0],
  ["at once, with no time to hang up", 7, t.modelEnds(), 0],
])("an agent that has answered a cancel asks its model %s", ([, afterMs, reply, count]) => {
  expect(faultsIn(ANSWERED_AT_ONCE, t.wait(afterMs), t.asksModel(), reply)).toEqual(
    Array(count).fill("warning cancel/no-new-work"),
  );
});

test("a prompt that follows a cancel does not excuse the answer to it", () => {
  const next = t.request("session/prompt", { ...t.S, prompt: [{ type: "text", text: "Next" }] }, undefined, "next");
  const endsFirst = (cursor) => t.says({ id: cursor.open.shift(), result: { stopReason: "end_turn" } });
  const steps = [t.OPEN, t.prompt(), t.chunk(), t.cancel(), t.wait(500), next, t.wait(11_000), endsFirst, t.stop()];
  expect(t.judge(steps).findings).toContainEqual(
    expect.objectContaining({ rule: "cancel/stop-reason", severity: "error" }),
  );
});

test("a pause after the scripted model has turned the agent away is not held against a cancel", () => {
  const slow = [t.script(true), t.prompt(), t.cancel("immediate"), t.wait(2000), RIGHT];
  const turnedAway = [t.script(), t.prompt(), t.serves("http-401"), t.error(-32000)];
  expect(faultsIn(slow)).toContain("warning cancel/latency");
  expect(faultsIn(turnedAway, slow)).not.toContain("warning cancel/latency");
});

function reportOfTrials(byScenario) {
  const results = Object.entries(byScenario).map(([scenario, endings]) => {
    const one = new TraceJudge(scenario, { ...t.SCENARIO, scenario }, RULES, {});
    const trials = endings.map((ending) => [t.HELD, t.chunk(), t.cancel(), t.modelEnds(true), ending]);
    for (const event of t.eventsOf([t.OPEN, trials])) one.push(event);
    one.finish();
    return one.result();
  });
  return reportOf(results, RULES, {});
}

test.for([
  [{ "ours/a": [t.stop(), t.stop(), t.stop()], "ours/b": Array(7).fill(RIGHT) }, 3, 3],
  [{ "ours/a": [t.stop(), RIGHT, RIGHT], "ours/b": [t.stop(), t.stop()], "ours/c": [RIGHT] }, 3, 5],
])("a finding counts the trials of the scenarios that show it (%#)", ([byScenario, count, trials]) => {
  const { findings } = reportOfTrials(byScenario);
  expect(findings.filter(({ rule }) => rule === "cancel/stop-reason")).toMatchObject([{ count, trials }]);
});

test("each point with no trial has its own reason", () => {
  const report = judge(
    { event: "sweep", points: ["tool", "tool +60ms", "text +60ms", "held"] },
    { event: "untried", point: "tool", reason: "missed" },
    { event: "untried", point: "tool +60ms", reason: "stuck" },
    { event: "untried", point: "text +60ms", reason: "shorter" },
  );
  expect(cancelMapTable(report).rows.map((row) => row.slice(2))).toEqual([
    ["no trial: the turn never came to it", "tool"],
    ["no trial: the agent was stuck earlier in its gap", "tool +60ms"],
    ["no trial: its gap had proved shorter", "text +60ms"],
    ["no trial: no cancel was sent", "held"],
  ]);
});

test("the summary of cancels leaves out no slow answer", () => {
  const quick = [t.HELD, t.cancel(), t.modelEnds(true), RIGHT];
  const crowded = [t.HELD, { ...t.cancel(), crowded: true }, t.modelEnds(true), t.wait(2000), t.stop()];
  const forced = [t.HELD, t.cancel(), t.wait(3000), t.modelEnds(), t.stop()];
  const folded = measurementTables(judge(quick, crowded, forced), new Chalk({ level: 0 })).map(({ folded }) => folded);
  expect(folded.join("\n")).toMatch(/1 of 3 .* 1 only after acp-check had ended the work; of the rest, .* most 2 s/);
});
