import { expect, test } from "vitest";
import { appetiteAllowed } from "../../src/run/budgets.js";
import { holding, listening, RISING, taking } from "../support/footprints.js";
import * as t from "../support/traces.js";

const outcomeOf = (id, steps, header = undefined) =>
  t.judge(steps, header).rules.find((rule) => rule.id === id).outcome;
const STILL = { descriptors: 99, connections: 0, memoryBytes: 9e9 };

test.for([
  ["a pool that fills up", "descriptors", [20, 21, 22, 23, 24, 24, 24, 24, 24]],
  ["one jump", "descriptors", [20, 20, 20, 20, 90, 90, 90, 90, 90]],
  ["ups and downs", "descriptors", [20, 24, 21, 26, 22, 28, 23, 30, 31]],
  ["a heap that warms up", "memoryBytes", RISING.map((step) => step * 1e7)],
])("%s is no steady growth", ([, resource, values]) => {
  const { findings, rules } = t.judge(holding("turn", resource, values, STILL));
  expect(findings.filter(({ rule }) => rule === "process/growth")).toEqual([]);
  expect(rules.find(({ id }) => id === "process/growth").outcome).toBe("passed");
});

test("growth is not judged without the wait, nor across sessions that are still open", () => {
  expect(outcomeOf("process/growth", holding("turn", "descriptors", RISING))).toBe("not-exercised");
  const opening = RISING.map((descriptors) => [
    t.newSession({ sessionId: `s${descriptors}` }),
    { event: "footprint", after: "turn", processes: 1, descriptors },
  ]);
  expect(outcomeOf("process/growth", [t.OPEN, opening, { event: "footprint", after: "wait", ...STILL }])).toBe(
    "not-exercised",
  );
});

test.for(["[::]:80", "192.168.1.5:80", "[fe80::1]:80"])("%s is not loopback", (address) => {
  expect(outcomeOf("process/ports", listening(address))).toBe("failed");
});

test("the figures leave out the model's time and our stalls, and fail nothing without a budget", () => {
  const report = t.judge(taking({ startMs: 9000, starting: [{ event: "stall", ms: 8000 }] }), t.SCENARIO);
  expect(report.appetite.startupMs).toBeGreaterThanOrEqual(1000);
  expect(report.appetite.startupMs).toBeLessThan(1100);
  expect(report.appetite.firstTokenMs).toBeGreaterThanOrEqual(50);
  expect(report.appetite.firstTokenMs).toBeLessThan(100);
  expect(report.appetite.memoryBytes).toBe(1e8);
  expect(t.faultsOf(report)).toEqual([]);
});

test("a budget that could not be measured is said, and no pass", () => {
  const header = { ...t.SCENARIO, budgets: { memoryBytes: 5e8 } };
  const unseen = [taking({ alone: false })];
  const judged = (scenario) => t.judge(unseen, { ...header, scenario });
  expect(judged("turn/text")).toMatchObject({
    verdict: "inconclusive",
    notices: [expect.stringMatching(/^budgets.memory/)],
  });
  expect(judged("session/new")).toMatchObject({ verdict: "pass", notices: [expect.stringMatching(/^budgets.memory/)] });
});

test("budgets need their units", () => {
  expect(appetiteAllowed({ budgets: { startup: "2s", firstToken: "300ms", memory: "1.5 GB" } })).toEqual({
    startupMs: 2000,
    firstTokenMs: 300,
    memoryBytes: 1.5e9,
  });
  for (const memory of ["500", "0MB", "lots"])
    expect(() => appetiteAllowed({ budgets: { memory } })).toThrow(/budgets.memory must be a size/);
  expect(() => appetiteAllowed({ budgets: { startup: "2" } })).toThrow(/budgets.startup must be a time/);
});
