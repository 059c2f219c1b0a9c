import { setImmediate as settle } from "node:timers/promises";
import { expect, test } from "vitest";
import { Scheduler } from "../../src/run/pool/scheduler.js";
import { Latch } from "../../src/support/wait.js";

function shares(jobs, count) {
  const scheduler = new Scheduler(jobs);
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
