import { expect, test } from "vitest";
import { cancel, chunk, error, faultsOf, HELD, judge, modelEnds, OPEN, prompt, stop, wait } from "../support/traces.js";

const HEADER = { acpCheckTrace: 1, scenario: "cancel/mid-stream" };
const trial = (milliseconds, ending = stop()) => [prompt(), chunk(), cancel(), wait(milliseconds), ending];
const control = (milliseconds, ending = stop()) => [prompt(), chunk(), wait(milliseconds), ending];
const outcomes = (...steps) => judge([OPEN, steps], HEADER).cancellations.map(({ outcome }) => outcome);

test.each([
  ["no controls", [trial(5), trial(5)], "raced"],
  ["controls that are as quick", [trial(5), trial(5), control(20)], "raced"],
  ["one quick control among slow ones", [trial(5), trial(5), control(1500), control(50)], "raced"],
  ["controls that fail", [trial(5), trial(5), control(1500, error(-32603))], "raced"],
  ["a single trial", [trial(5), control(1500)], "raced"],
  ["controls that outlast two trials", [trial(5), trial(5), control(1500), control(1200)], "wrong"],
  ["errors, where controls outlast them", [trial(5, error(-32603)), trial(5, error(-32603)), control(1500)], "wrong"],
  ["one trial that runs on a little", [trial(800)], "raced"],
  ["two trials that run on", [trial(800), trial(800)], "wrong"],
  ["one trial that runs on for seconds", [trial(3000)], "wrong"],
])("a wrong answer with %s is %#", (_, steps, expected) => {
  expect(new Set(outcomes(steps))).toEqual(new Set([expected]));
});

test("a budget that the user set makes a slow cancel an error", () => {
  const { findings } = judge([OPEN, trial(300, stop("cancelled"))], { ...HEADER, budgets: { cancelBudgetMs: 200 } });
  expect(findings).toMatchObject([{ rule: "cancel/latency", severity: "error", trials: 1 }]);
});

test("a measurement during which the harness stood still is doubtful", () => {
  expect(judge([OPEN, trial(90, stop("cancelled")), { event: "stall", ms: 80 }]).cancellations).toMatchObject([
    { doubtful: true },
  ]);
});

test.each([
  [5, [], { latencyMs: expect.any(Number), survived: undefined, remark: undefined }],
  [
    3000,
    ["cancel/latency", "cancel/model-request-aborted"],
    { latencyMs: null, survived: ["model"], remark: "only after acp-check let the model finish" },
  ],
])("a model request that acp-check ends %i ms after the cancel gives %j", (openMs, faults, row) => {
  const report = judge([OPEN, HELD, chunk(), cancel(), wait(openMs), modelEnds(), stop("cancelled")], HEADER);
  expect(faultsOf(report).sort()).toEqual(faults);
  expect(report.cancellations).toMatchObject([row]);
});
