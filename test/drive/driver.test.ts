import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { check, converse } from "../../src/index.js";
import { faulty, folderWith, outcomeOf, quirky, rulesOf, SAMPLE, slowToStart } from "../support/cli.js";

const MODELLED = { command: [...SAMPLE, "--model"], scriptedModel: true };
const scenario = (slug, run, more = {}) => ({ id: `ours/${slug}`, summary: slug, run, ...more });
const plain = async (driver) => (await driver.open()).prompt("Hi");

async function eventsOf(options, scenarios) {
  const traceDir = folderWith();
  await check({ ...options, traceDir, only: ["ours"], extraScenarios: scenarios });
  return scenarios.map(({ id }) =>
    readFileSync(join(traceDir, `${id.replace("/", ".")}.ndjson`), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  );
}

test.concurrent("a second prompt during a turn takes neither its text nor its answer to a permission request", async () => {
  const { result } = await converse({ command: quirky("asks-late") }, async (driver) => {
    const session = await driver.open();
    const first = session.start("One", { permission: "allow" });
    return { second: await session.prompt("Two"), first: await first.finish() };
  });
  expect(result).toMatchObject({
    first: { text: expect.stringMatching(/^allow_once 0 1.* 19$/) },
    second: { text: "", error: { code: -32600 } },
  });
});

test.concurrent("a cancel answers the permission requests of every turn of its session", async () => {
  const { result } = await converse({ command: quirky("asks-late") }, async (driver) => {
    const session = await driver.open();
    const first = session.start("One", { permission: "hold" });
    await first.reaches("permission");
    await session.prompt("Two", { cancelAtOnce: true });
    return first.finish();
  });
  expect(result.stopReason).toBe("cancelled");
});

test.concurrent("nothing else works during `alone`", async () => {
  let working = 0;
  const seen = [];
  const measure = async (driver) => {
    for (let round = 0; round < 3; round++) {
      await driver.alone(async () => {
        seen.push(++working);
        await pause(50);
        working--;
      });
    }
  };
  await eventsOf({ command: SAMPLE, jobs: 3 }, [
    scenario("first", plain),
    ...["a", "b", "c"].map((slug) => scenario(slug, measure)),
  ]);
  expect(seen).toEqual(Array(9).fill(1));
});

test.concurrent.for([
  ["shortened", {}, [3000, undefined, 2000, true]],
  ["whole where a baseline may know the hang", { baseline: [] }, [3000, undefined, 3000, undefined]],
])("after a hang, a later wait of its kind is %s", async ([, options, expected]) => {
  const ask = async (driver) => {
    const agent = await driver.start();
    for (const method of ["_one", "_two"]) await agent.request(method, {}, { quick: true });
  };
  const [events] = await eventsOf({ command: faulty("ignores-unknown-methods"), timeout: "3s", ...options }, [
    scenario("ask", ask),
  ]);
  expect(
    events.filter(({ event }) => event === "timeout").flatMap(({ waitedMs, shortened }) => [waitedMs, shortened]),
  ).toEqual(expected);
});

test("a stall during a cancel is in the trace, and marks the trial as doubtful", async () => {
  const { report } = await converse(MODELLED, async (driver) => {
    const turn = (await driver.open()).start("Hi", { model: { say: "Hello", hold: "after-first-token" } });
    await turn.reaches("held");
    const cancelled = turn.cancel();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
    await cancelled;
  });
  expect(report).toMatchObject({ findings: [], cancellations: [{ doubtful: true }] });
});

test.concurrent.for([
  ["closes it", MODELLED.command, [], undefined],
  ["leaves it open", [...faulty("leaves-model-running"), "--model"], ["cancel/model-request-aborted"], ["model"]],
])("a release behind a cancel leaves the model's request to an agent that %s", async ([, command, rules, survived]) => {
  const { report } = await converse({ ...MODELLED, command }, async (driver) => {
    const turn = (await driver.open()).start("Hi", { model: { say: "Hello there", hold: "after-first-token" } });
    await turn.reaches("held");
    const cancelled = turn.cancel();
    turn.release();
    await cancelled;
  });
  expect(rulesOf(report)).toEqual(rules);
  expect(report.cancellations.map((row) => row.survived)).toEqual([survived]);
  expect(outcomeOf(report, "cancel/model-request-aborted")).toBe(survived ? "failed" : "passed");
});

test.concurrent.for([
  ["a good turn", [{}], true],
  ["a failed turn", [{ model: { fail: 400 } }], false],
  ["a refused key and a good turn", [{ model: { fail: 401 } }, {}], false],
])("after %s, the process of a slow agent is passed on: %s", async ([, turns, isPassedOn]) => {
  const shared = { process: "shared" };
  const command = slowToStart(MODELLED.command);
  const turn = async (driver) => {
    const session = await driver.open();
    for (const options of turns) await session.prompt("Hi", options);
  };
  const [, , last] = await eventsOf({ ...MODELLED, command, jobs: 1 }, [
    scenario("first", plain),
    scenario("giver", turn, shared),
    scenario("taker", plain, shared),
  ]);
  expect(last.some(({ event }) => event === "takeover")).toBe(isPassedOn);
});

test.concurrent.for([
  [[], 1],
  [["session/close"], 0],
  [["session/close", "session/delete"], 0],
  [["session/close", "session/resume"], 1],
])("before a process is passed on, only a session that is still open is closed: %j", async ([methods, closes]) => {
  const run = async (driver) => {
    const session = await driver.open();
    await session.prompt("Hi");
    for (const method of methods) {
      if (method === "session/resume") await session.agent.restore(method, session.id);
      else await session.request(method);
    }
  };
  const [events] = await eventsOf({ command: slowToStart(SAMPLE) }, [scenario("giver", run, { process: "shared" })]);
  const sent = events.flatMap(({ from, line }) => (from === "client" ? JSON.parse(line).method : []));
  expect(sent.slice(sent.indexOf("session/prompt") + 1)).toEqual([...methods, ...Array(closes).fill("session/close")]);
});

test.concurrent("an agent that fails alone is not tried again", async () => {
  const [events] = await eventsOf({ command: [process.execPath, "-e", "process.exit(1)"] }, [scenario("only", plain)]);
  expect(events.filter(({ event }) => event === "spawn" || event === "retry")).toHaveLength(1);
});

test.concurrent("a tool that has no schema is called when modelTools names it", async () => {
  const bare =
    "data:text/javascript,const f=fetch;globalThis.fetch=(u,o)=>{const b=JSON.parse(o.body);for(const t of b.tools)delete t.function.parameters;return f(u,{...o,body:JSON.stringify(b)})}";
  const command = [process.execPath, "--import", bare, SAMPLE[1], "--model"];
  const report = await check({ ...MODELLED, command, modelTools: { shell: { name: "shell" } }, only: ["tool/allow"] });
  expect(report.rules.find(({ id }) => id === "desktop/command-runs").outcome).toBe("passed");
});

test.concurrent("a fault in a stub ends the run as a fault of the harness", async () => {
  const tools = { shell: {} };
  const run = converse({ ...MODELLED, modelTools: tools }, async (driver) => {
    // JSON has no way to write this.
    tools.shell.arguments = { big: 1n };
    await (await driver.open()).prompt("Hi", { model: { shell: "true" } });
  });
  await expect(run).rejects.toThrow(TypeError);
});

test("a stall of ours is no part of the latency that a scenario is told", async () => {
  let result;
  const { report } = await converse(MODELLED, async (driver) => {
    const turn = (await driver.open()).start("Hi", { model: { say: "Hello there", hold: "after-first-token" } });
    await turn.reaches("held");
    const cancelled = turn.cancel();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
    result = await cancelled;
  });
  expect(result.cancelLatencyMs).toBeLessThan(1000);
  expect([rulesOf(report), report.cancellations[0].doubtful]).toEqual([[], true]);
});

test.concurrent.for([
  [{ needsTools: ["shell"] }, {}, "ran"],
  [{ needsTools: [["search", "shell"]] }, {}, "ran"],
  [{ needsTools: ["shell", "search"] }, {}, "not-applicable"],
  [{ needsAllow: true }, { permissions: "reject" }, "not-exercised"],
])("the needs %j are checked before even a first scenario runs", async ([needs, options, status]) => {
  let hasRun = false;
  const own = scenario(
    "first",
    async () => {
      hasRun = true;
    },
    needs,
  );
  const { scenarios } = await check({ ...MODELLED, ...options, only: [own.id], extraScenarios: [own] });
  expect([scenarios[0].status, hasRun]).toEqual([status, status === "ran"]);
});
