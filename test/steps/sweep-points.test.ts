import fc from "fast-check";
import { expect, test } from "vitest";
import { isInDoubt, pointName } from "../../src/scripting.js";
import { pointsIn } from "../../suites/sweep-points.js";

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

test("however slow an answer is, the sweep times it again alone", () => {
  const times = fc.tuple(fc.integer({ min: 1, max: 10_000 }), fc.integer({ min: 1, max: 20_000 }));
  fc.assert(
    fc.property(times, ([budgetMs, overMs]) => {
      const cancelLatencyMs = budgetMs + overMs;
      return isInDoubt({ cancelLatencyMs, stopping: { afterMs: cancelLatencyMs, wasForced: false } }, budgetMs);
    }),
    { seed: 20_260_101 },
  );
});

test("so it does a quick answer whose work stops late", () => {
  const stoppedAfter = (afterMs) => isInDoubt({ cancelLatencyMs: 5, stopping: { afterMs, wasForced: false } }, 1000);
  expect([stoppedAfter(900), stoppedAfter(2500)]).toEqual([false, true]);
});
