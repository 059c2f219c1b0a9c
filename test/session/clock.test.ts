import { expect, test } from "vitest";
import { awakeBetween, Clock, stalledBetween } from "../../src/session/clock.js";
import * as t from "../support/traces.js";

test("a stall also stops the clock for events that were stamped before it was noticed", () => {
  const clock = new Clock();
  const [before, inside] = [clock.stamp({ t: 100 }), clock.stamp({ t: 1090 })];
  clock.stall(1100, 900);
  const after = clock.stamp({ t: 1150 });
  expect([awakeBetween(before, inside), awakeBetween(before, after), stalledBetween(before, after)]).toEqual([
    100, 150, 900,
  ]);
});

test("a stall that two processes report counts once", () => {
  const clock = new Clock();
  const before = clock.stamp({ t: 0 });
  clock.stall(1000, 900);
  clock.stall(1002, 900);
  expect(awakeBetween(before, clock.stamp({ t: 1002 }))).toBe(100);
});

test("a held reply that ends after a stall of ours was not left open by the agent", () => {
  const stall = [t.wait(1495), { event: "stall", ms: 1495 }];
  const report = t.judge(
    [t.OPEN, t.HELD, t.chunk(), t.cancel(), stall, t.modelEnds(), t.stop("cancelled")],
    t.SCENARIO,
  );
  expect(t.faultsOf(report)).toEqual([]);
  expect(report.cancellations).toMatchObject([{ latencyMs: 3, doubtful: true }]);
});

test("a stall that is reported for a process that has gone excuses nothing", () => {
  const gone = [
    { event: "spawn", process: 2 },
    { event: "exit", code: 0, process: 2 },
  ];
  const slow = [t.HELD, t.cancel(), t.modelEnds(true), t.wait(1500), t.stop("cancelled")];
  const report = t.judge([t.OPEN, gone, slow, { event: "stall", ms: 1500, process: 2 }], t.SCENARIO);
  expect(t.faultsOf(report)).toContain("cancel/latency");
});

test("evidence has the trace's own times", () => {
  const stall = [t.wait(5000), { event: "stall", ms: 5000 }];
  const [{ evidence }] = t.judge([t.OPEN, stall, t.HELD, t.cancel(), t.stop()], t.SCENARIO).findings;
  expect(Object.keys(evidence[0])).toEqual(["event", "t", "from", "text"]);
  expect(evidence[0].t).toBeGreaterThan(5000);
});
