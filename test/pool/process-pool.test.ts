import { expect, test } from "vitest";
import { ProcessPool } from "../../src/run/pool/process-pool.js";

function poolOf(jobs, sharing = "full") {
  const listeners = new Set();
  const scheduler = {
    hasRoom: true,
    spareMs: 0,
    onChange: (listener) => listeners.add(listener) && (() => listeners.delete(listener)),
  };
  const pool = new ProcessPool(scheduler, jobs, sharing);
  const take = (wish = {}) => {
    const got = {};
    pool.take({ ...wish, receive: (process) => (got.process = process), admit: (lease) => (got.lease = lease) });
    return got;
  };
  const change = (state) => {
    Object.assign(scheduler, state);
    for (const listener of [...listeners]) listener();
  };
  return { pool, take, change };
}

test("a lease knows whether another was held beside it", () => {
  const { take } = poolOf(2);
  const first = take();
  expect(first.lease.wasCrowded).toBe(false);
  const second = take();
  expect([first.lease.wasCrowded, second.lease.wasCrowded]).toEqual([true, true]);
});

test("a second try waits for every agent to go, comes first, and keeps all others out", () => {
  const { pool, take } = poolOf(2);
  const held = take();
  const [alone, other] = [take({ wantsAlone: true }), take()];
  expect([alone, other]).toEqual([{}, {}]);
  pool.release(held.lease);
  expect([alone, other]).toEqual([{ lease: { wasCrowded: false } }, {}]);
  pool.release(alone.lease);
  expect(other.lease).toBeDefined();
});

test("one at a time lets in no second agent", () => {
  const { pool, take } = poolOf(6);
  pool.oneAtATime();
  take();
  expect(take()).toEqual({});
});

test("no agent is started until the machine has room for it", () => {
  const { take, change } = poolOf(2);
  take();
  change({ hasRoom: false });
  const second = take();
  expect(second).toEqual({});
  change({ hasRoom: true });
  expect(second.lease).toBeDefined();
});

test.each([
  ["is slow to start", 2000, 50, "full", true],
  ["takes much CPU to start", 300, 200, "full", true],
  ["starts cheaply, on a busy machine", 300, 50, "full", false],
  ["takes a while, where its CPU is not known", 300, undefined, "full", true],
  ["takes much CPU, beside a snapshot", 300, 200, "careful", false],
  ["is slow, beside a snapshot", 2000, 200, "careful", true],
  ["is to be isolated", 2000, 2000, "none", false],
])("the process of an agent that %s", (_, wallMs, cpuMs, sharing, isPassedOn) => {
  const { pool, take } = poolOf(1, sharing);
  const { lease } = take();
  pool.noteStart(wallMs, () => cpuMs);
  const next = take({ takes: "clean" });
  expect([pool.handOver("process", "clean", lease), next.process]).toEqual([
    isPassedOn,
    isPassedOn ? "process" : undefined,
  ]);
});

test.each([
  ["clean", 1],
  ["changed", 2],
  ["spent", 3],
])("a %s process goes to the first scenario that can use it", (wear, index) => {
  const { pool, take } = poolOf(1);
  const { lease } = take();
  pool.noteStart(2000, () => 2000);
  const waiting = [undefined, "clean", "changed", "spent"].map((takes) => take({ takes }));
  pool.handOver("process", wear, lease);
  expect(waiting.findIndex(({ process }) => process)).toBe(index);
});

test("a scenario that can inherit starts a process only once cores have stood idle, and holds up none that cannot", () => {
  const { pool, take, change } = poolOf(3);
  pool.noteStart(2000, () => 2000);
  pool.release(take().lease);
  const [, , third] = [1, 2, 3].map(() => take({ takes: "clean" }));
  expect([third, take().lease]).toEqual([{}, expect.anything()]);
  change({ spareMs: 1900 });
  expect(third).toEqual({});
  change({ spareMs: 2100 });
  expect(third.lease).toBeDefined();
});

test("the first scenario's process goes to the first that can use one, while others start theirs", () => {
  const { pool, take, change } = poolOf(3);
  const { lease } = take();
  pool.noteStart(2000, () => 2000);
  const [heir, other] = [take({ takes: "clean" }), take({ takes: "clean" })];
  change({ spareMs: 5000 });
  expect([heir, other]).toEqual([{}, { lease: expect.anything() }]);
  pool.handOver("process", "clean", lease);
  expect(heir.process).toBe("process");
});
