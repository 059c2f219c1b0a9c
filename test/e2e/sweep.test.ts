import { expect, test } from "vitest";
import { aiSdk, faultLines, reportFrom, SAMPLE } from "../support/cli.js";

const sweep = (command, ...flags) => reportFrom([...flags, "--only", "cancel/sweep", "--", ...command]);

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
