import { setImmediate as settle } from "node:timers/promises";
import { expect, test } from "vitest";
import { ProcessPool } from "../../src/run/pool/process-pool.js";

const isSettled = (promise) => Promise.race([promise.then(() => true), settle(false)]);

test("a lease knows whether another was held beside it", async () => {
  const pool = new ProcessPool(2, true);
  const first = await pool.take();
  expect(first.wasCrowded).toBe(false);
  const second = await pool.take();
  expect([first.wasCrowded, second.wasCrowded]).toEqual([true, true]);
});

test("a second try waits for every agent to go, comes first, and keeps all others out", async () => {
  const pool = new ProcessPool(2, true);
  const held = await pool.take();
  const alone = pool.takeAlone();
  const other = pool.take();
  expect([await isSettled(alone), await isSettled(other)]).toEqual([false, false]);
  pool.release(held);
  expect([await alone, await isSettled(other)]).toEqual([{ wasCrowded: false }, false]);
  pool.release(await alone);
  expect(await isSettled(other)).toBe(true);
});

test("one at a time lets in no second agent", async () => {
  const pool = new ProcessPool(6, true);
  pool.oneAtATime();
  await pool.take();
  expect(await isSettled(pool.take())).toBe(false);
});

test.each([
  ["is slow to start", 2000, true, ["process"]],
  ["is quick to start", 100, true, []],
  ["is to be isolated", 2000, false, []],
])("the process of an agent that %s", async (_, startMs, mayShare, expected) => {
  const pool = new ProcessPool(1, mayShare);
  const lease = await pool.take();
  pool.noteStart(startMs);
  const received = [];
  void pool.take((process) => received.push(process));
  expect([pool.handOver("process", lease), received]).toEqual([expected.length > 0, expected]);
});
