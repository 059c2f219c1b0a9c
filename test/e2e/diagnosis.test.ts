import { join } from "node:path";
import { test } from "vitest";
import { check, lint } from "../../src/index.js";
import { faultLines, folderWith, reportFrom } from "../support/cli.js";
import { defaultRun, workaday } from "../support/workaday.js";

test.concurrent("an agent that only apologises does not pass as one with no model", async ({ expect }) => {
  expect(await defaultRun(workaday("says=Sorry, something is off."))).toMatchObject({
    exitCode: 3,
    prompts: 1,
    said: expect.stringContaining('sounds like a failure, and it asked no model. It said "Sorry, something is off."'),
  });
});

test.concurrent.for([[[]], [["--scripted-model"]]])(
  "an exception on the first prompt of a scenario file is an error, with %j",
  async ([flags], { expect }) => {
    const cwd = folderWith({ "orders.yaml": "id: own/orders\nsteps:\n  - prompt: How many orders?\n" });
    const args = ["--scenario", "orders.yaml", "--only", "own/orders", "--trace-dir", "traces", ...flags];
    const { report } = await reportFrom([...args, "--", ...workaday("throws-on=orders")], { cwd });
    expect([faultLines(report), report.notices]).toEqual([["error turn/completes plain"], []]);
    expect(faultLines(await lint([join(cwd, "traces")]))).toEqual(faultLines(report));
  },
);

test.concurrent("a session is not prompted while its load is unanswered", async ({ expect }) => {
  const { report } = await reportFrom([
    "--only",
    "desktop/during-turn",
    "--timeout",
    "5s",
    "--",
    ...workaday("queues-load"),
  ]);
  expect(report.findings.map(({ rule }) => rule)).not.toContain("turn/completes");
  expect(report.scenarios[0]).toMatchObject({ status: "ran", prompts: 5 });
  expect(faultLines(report)).toContain("warning desktop/during-turn session/load");
});

test.concurrent("a scenario of the user's cannot prompt it either", async ({ expect }) => {
  const run = async (driver) => {
    const session = await driver.open();
    await session.request("session/load", { cwd: driver.cwd, mcpServers: [] }, { quick: true, withinMs: 50 });
    await session.prompt("Hi");
  };
  const extraScenarios = [{ id: "own/hasty", summary: "A prompt behind a load", run }];
  const report = await check({ command: workaday("queues-load"), extraScenarios, only: ["own/hasty"] });
  expect(report.scenarios[0]).toMatchObject({
    prompts: 0,
    reason: expect.stringContaining("session/load got no reply"),
  });
});

test.concurrent("a hang names the process that the agent waits for, and not an older one", async ({ expect }) => {
  const command = workaday("runs=slow-indexer", "helper=old-helper");
  const { findings } = await check({ command, only: ["turn/text"], timeout: "5s" });
  const { message } = findings.find(({ rule }) => rule === "process/hang");
  expect(message).toMatch(/may be waiting for .*slow-indexer/);
  expect(message).not.toContain("old-helper");
});
