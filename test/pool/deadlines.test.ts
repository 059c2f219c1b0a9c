import { expect, onTestFinished, test, vi } from "vitest";
import { Deadlines } from "../../src/run/pool/deadlines.js";
import { StallWatch } from "../../src/run/pool/stalls.js";
import { comesTrue, Latch, settlesWithin } from "../../src/support/wait.js";

// Fake timers reach only the global functions.
vi.mock("node:timers/promises", () => ({ setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) }));

test("once a kind of wait has run out, later ones of that kind get three times the slowest, and 2 s at least", () => {
  const deadlines = new Deadlines({ hang: true, exit: true });
  deadlines.ranOut("turn");
  expect([deadlines.allowance("turn", 60_000), deadlines.allowance("cancel", 60_000)]).toEqual([2000, 60_000]);
  deadlines.succeeded("turn", 5000);
  expect([deadlines.allowance("turn", 60_000), deadlines.allowance("turn", 9000)]).toEqual([15_000, 9000]);
});

test("where a hang may be known, only the wait for an exit is shortened", () => {
  const deadlines = new Deadlines({ hang: false, exit: true });
  for (const kind of ["turn", "exit"]) deadlines.ranOut(kind);
  expect([deadlines.allowance("turn", 5000), deadlines.allowance("exit", 5000)]).toEqual([5000, 2000]);
});

test("a wait that runs out where no rule judges shortens no other, but one that is judged shortens those there", () => {
  const deadlines = new Deadlines({ hang: true, exit: true });
  const unjudged = deadlines.unjudged();
  unjudged.ranOut("turn");
  expect([deadlines, unjudged].map((one) => one.allowance("turn", 5000))).toEqual([5000, 5000]);
  deadlines.ranOut("turn");
  expect(unjudged.allowance("turn", 5000)).toBe(2000);
});

/** A clock that can move on while no timer fires. */
function frozenClock() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "setImmediate"] });
  const read = { lost: 0, passed: 0 };
  const spy = vi.spyOn(performance, "now").mockImplementation(() => read.passed + read.lost);
  onTestFinished(() => {
    spy.mockRestore();
    vi.useRealTimers();
  });
  return {
    standStill: (ms) => (read.lost += ms),
    async run(ms) {
      for (let done = 0; done < ms; done += 10) {
        read.passed += 10;
        await vi.advanceTimersByTimeAsync(10);
      }
    },
  };
}

test("a stall is reported with its length: a long one always, a short one while something is timed", async () => {
  const clock = frozenClock();
  const stalls = [];
  const watch = new StallWatch((ms) => stalls.push(ms));
  for (const ms of [100, 4000]) {
    clock.standStill(ms);
    await clock.run(10);
  }
  void watch.closely(new Latch().opened);
  clock.standStill(100);
  await clock.run(50);
  watch.stop();
  expect(stalls).toEqual([4000, 100]);
});

test.each([
  ["settlesWithin", () => settlesWithin(new Latch().opened, 1000)],
  ["comesTrue", () => comesTrue(() => false, 1000)],
])("time in which the process stood still does not count in %s", async (_, wait) => {
  const clock = frozenClock();
  let outcome;
  void wait().then((result) => (outcome = result));
  clock.standStill(60_000);
  await clock.run(500);
  expect(outcome).toBeUndefined();
  await clock.run(700);
  expect(outcome).toBe(false);
});
