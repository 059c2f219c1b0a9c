import { setImmediate as settle } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { LOOK_MS, Scheduler } from "../../src/run/pool/scheduler.js";
import { Latch } from "../../src/support/wait.js";

function shares(jobs, count, more = {}) {
  const scheduler = new Scheduler({ least: jobs, most: jobs, ...more });
  onTestFinished(() => {
    scheduler.stop();
    vi.useRealTimers();
  });
  const log = [];
  const all = Array.from({ length: count }, () => scheduler.share());
  return { all, log, enter: (index) => all[index].enter().then(() => log.push(`in ${index}`)) };
}

test("no more than the jobs work at once", async () => {
  const { all, log, enter } = shares(2, 3);
  for (const index of [0, 1, 2]) void enter(index);
  await settle();
  expect(log).toEqual(["in 0", "in 1"]);
  all[0].leave();
  await settle();
  expect(log.at(-1)).toBe("in 2");
});

test("a measurement waits for all others to stop, and keeps them out until it is done", async () => {
  const { all, log, enter } = shares(3, 3);
  await Promise.all([enter(0), enter(1)]);
  const done = new Latch();
  void all[0].alone(() => log.push("alone") && done.opened);
  await settle();
  expect(log).not.toContain("alone");
  all[1].leave();
  void enter(2);
  await settle();
  expect(log.at(-1)).toBe("alone");
  done.open();
  await settle();
  expect(log.at(-1)).toBe("in 2");
});

test("a wait gives its place to another", async () => {
  const { all, log, enter } = shares(1, 2);
  await enter(0);
  void enter(1);
  void all[0].idle(() => new Latch().opened);
  await settle();
  expect(log).toEqual(["in 0", "in 1"]);
});

test("a pause keeps its place from other work, but not from a measurement", async () => {
  const { all, log, enter } = shares(2, 3);
  await Promise.all([enter(0), enter(1)]);
  void enter(2);
  await settle();
  await all[0].pause(settle);
  expect(log).toEqual(["in 0", "in 1"]);
  void all[1].alone(async () => log.push("alone"));
  await settle();
  all[2].leave();
  await all[0].pause(settle);
  await settle();
  expect(log).toContain("alone");
});

test("a scenario that comes back from a wait goes ahead of one that has yet to begin", async () => {
  const { all, log, enter } = shares(1, 3);
  await enter(0);
  const waited = new Latch();
  void all[0].idle(() => waited.opened).then(() => log.push("back"));
  await enter(1);
  void enter(2);
  waited.open();
  await settle();
  all[1].leave();
  await settle();
  expect(log).toEqual(["in 0", "in 1", "back"]);
});

test("more are let in while cores stand idle, up to the most, and fewer once they are full", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  let idle = 0;
  const { all, log, enter } = shares(1, 5, { most: 3, idleCores: () => idle });
  const inAfter = async (looks) => {
    await vi.advanceTimersByTimeAsync(looks * LOOK_MS);
    await settle();
    return log.length;
  };
  for (const index of all.keys()) void enter(index);
  expect(await inAfter(5)).toBe(1);
  idle = 1;
  expect([await inAfter(1), await inAfter(5)]).toEqual([2, 3]);
  idle = 0;
  await inAfter(5);
  for (const share of all.slice(0, 2)) share.leave();
  expect(await inAfter(1)).toBe(3);
});

test("cores that stand idle for a measurement let nobody in after it", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const { all, log, enter } = shares(1, 2, { most: 3, idleCores: () => 1 });
  await enter(0);
  void enter(1);
  await all[0].alone(() => vi.advanceTimersByTimeAsync(5 * LOOK_MS));
  await settle();
  expect(log).toEqual(["in 0"]);
});
