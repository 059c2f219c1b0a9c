import { expect, test } from "vitest";
import { TurnMoments } from "../../src/driver/turn-moments.js";
import { pointName } from "../../src/scripting.js";
import { phaseOf } from "../../src/steps/phases.js";
import { pointsIn } from "../../suites/sweep-points.js";
import { aiSdk, faultLines, reportFrom, SAMPLE } from "../support/cli.js";

const sweep = (command, ...flags) => reportFrom([...flags, "--only", "cancel/sweep", "--", ...command]);

test("every boundary gets a cancel, and no 100 ms go without one", () => {
  const times = { prompt: 0, "model-request": 10, update: 20, "tool-end": 40, "model-request:2": 340, held: 341 };
  const { points } = pointsIn(Object.entries(times).map(([moment, atMs]) => ({ moment, atMs })));
  expect(points.map(pointName).join(", ")).toBe(
    "prompt, model-request, model-request +15ms, update, tool-end, tool-end +60ms, tool-end +120ms, tool-end +180ms, tool-end +240ms, model-request:2, held",
  );
});

test("a very slow turn gets a bounded number of cancels", () => {
  const { points, spacingMs } = pointsIn([
    { moment: "prompt", atMs: 0 },
    { moment: "held", atMs: 30_000 },
  ]);
  expect([points.length, spacingMs]).toEqual([61, 500]);
});

test("a cancel at an open permission request is named for it, whatever else has come meanwhile", () => {
  const moments = new TurnMoments();
  for (const name of ["model-request", "permission", "permission", "permission-answer"]) moments.note(name);
  expect(["permission", "permission:2"].map((aim) => phaseOf(moments, aim))).toEqual([
    "permission",
    "second-permission",
  ]);
});

test("an agent whose library ends a stream quietly has one finding, and the map shows how far it reaches", async () => {
  const { report, screen } = await sweep(aiSdk("catches"), "--scripted-model");
  expect(faultLines(report)).toEqual(["error cancel/stop-reason second-reply"]);
  expect(report.findings[0].fix).toContain("end a stream quietly on abort");
  const outcomes = Object.fromEntries(report.cancelMap.points.map(({ point, outcome }) => [point, outcome]));
  expect(outcomes).toMatchObject({
    prompt: "cancelled",
    "permission:2": "cancelled",
    "permission:3": "wrong",
    "tool-end:3": "wrong",
    held: "wrong",
  });
  expect(screen).toMatch(/WRONG +third-permission +end_turn +.*permission:3 \(\d+\)/);
});

test("the same agent passes once it follows the advice", async () => {
  const { report, screen } = await sweep(aiSdk("checks"), "--scripted-model");
  expect([report.verdict, faultLines(report), report.cancelMap.remark ?? ""], screen).toEqual([
    "pass",
    [],
    expect.not.stringContaining("race"),
  ]);
});

test.concurrent.for([
  [SAMPLE, [], "permission", /With no scripted model/],
  [[...SAMPLE, "--model"], ["--scripted-model", "--permissions", "reject"], "held", /one round/],
])("a narrower sweep says what it cannot show (%#)", async ([command, flags, point, remark]) => {
  const { report, screen } = await sweep(command, ...flags);
  expect([report.verdict, faultLines(report)], screen).toEqual(["pass", []]);
  expect(report.cancelMap.points).toContainEqual(expect.objectContaining({ point, outcome: "cancelled" }));
  expect(screen).toMatch(remark);
});
