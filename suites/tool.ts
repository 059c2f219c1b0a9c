import { join } from "node:path";
import { type Driver, defineScenario, type TurnResult } from "../src/scripting.js";
import { AFTER_TOOL, askToRun } from "./turns.js";

/** Ends the scenario unless the turn's permission request could be given the answer that it is about. */
function needAnswered(driver: Driver, { permissionRequests, cancelLatencyMs }: TurnResult): void {
  if (permissionRequests.length === 0) driver.skip("the agent never asked permission");
  if (cancelLatencyMs !== undefined) driver.skip("the agent offered no option that holds just once");
}

export const tool = [
  defineScenario({
    id: "tool/allow",
    process: "shared",
    summary: "A command, allowed",
    async run(driver) {
      driver.needAllow();
      await driver.learnModelUse();
      driver.needTool("shell");
      const job = driver.job();
      const session = await driver.open();
      const result = await session.prompt(...askToRun(driver, job, { permission: "allow" }));
      if (driver.hasRun(job)) return;
      if (result.permissionRequests.length > 0) needAnswered(driver, result);
      else if (!driver.usesModel && !result.updates.some(({ sessionUpdate }) => sessionUpdate === "tool_call"))
        driver.skip("the agent called no tool");
      if (!driver.usesModel || !result.stopReason) return;
      await session.agent.close();
      // Shows whether the missing terminal is the cause.
      const withTerminal = await driver.open({ capabilities: { terminal: true } });
      await withTerminal.prompt(...askToRun(driver, driver.job(), { permission: "allow" }));
    },
  }),
  defineScenario({
    id: "tool/reject",
    process: "shared",
    summary: "A command, rejected",
    async run(driver) {
      await driver.learnModelUse();
      driver.needTool("shell");
      const session = await driver.open();
      needAnswered(driver, await session.prompt(...askToRun(driver, driver.job(), { permission: "reject" })));
    },
  }),
  defineScenario({
    id: "tool/error",
    process: "shared",
    summary: "A command whose permission request gets an error, then one that gets an option never offered",
    async run(driver) {
      await driver.learnModelUse();
      driver.needTool("shell");
      const session = await driver.open();
      needAnswered(driver, await session.prompt(...askToRun(driver, driver.job(), { permission: "error" })));
      await session.prompt(...askToRun(driver, driver.job(), { permission: "unoffered" }));
    },
  }),
  defineScenario({
    id: "tool/write",
    process: "shared",
    summary: "A new file, rejected; then another, allowed",
    needsModel: true,
    async run(driver) {
      driver.needTool("write");
      const session = await driver.open();
      for (const permission of ["reject", "allow"] as const) {
        const path = join(driver.cwd, `${permission}.txt`);
        await session.prompt(`Write hello to ${path}.`, {
          model: [{ write: { path, content: "hello\n" } }, AFTER_TOOL],
          watch: [path],
          permission,
        });
      }
    },
  }),
];
