import { join } from "node:path";
import { defineScenario } from "../src/index.js";
import { AFTER_TOOL, askToRun } from "./turns.js";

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
      await (await driver.open()).prompt(...askToRun(driver, job, { permission: "allow" }));
      if (!driver.usesModel || driver.hasRun(job)) return;
      // Shows whether the missing terminal is the cause.
      const withTerminal = await driver.open({ capabilities: { terminal: true } });
      await withTerminal.prompt(...askToRun(driver, driver.job(), { permission: "allow", probe: "with-terminal" }));
    },
  }),
  defineScenario({
    id: "tool/reject",
    process: "shared",
    summary: "A command, rejected",
    async run(driver) {
      await driver.learnModelUse();
      driver.needTool("shell");
      await (await driver.open()).prompt(...askToRun(driver, driver.job(), { permission: "reject" }));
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
      const { permissionRequests } = await session.prompt(...askToRun(driver, driver.job(), { permission: "error" }));
      if (permissionRequests.length > 0)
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
