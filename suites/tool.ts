import { join } from "node:path";
import {
  builtInScenario,
  type Driver,
  defineScenario,
  outlasting,
  PATIENCE,
  type TurnResult,
} from "../src/scripting.js";
import { playMishaps } from "./mishaps.js";
import { answer, chat, marked } from "./turns.js";
import { askForWork, lookupTools, newWork, WORK_TOOLS, worksOnFiles } from "./work.js";

/** Ends the scenario unless the turn's permission request could be given the answer that it is about. */
function needAnswered(driver: Driver, { permissionRequests, cancelLatencyMs, declined }: TurnResult): void {
  if (permissionRequests.length === 0) driver.skip("the agent never asked permission");
  if (declined === permissionRequests.length)
    driver.skip("the agent asked permission only for something other than the scenario's own command or file");
  if (cancelLatencyMs !== undefined) driver.skip("the agent offered no option that holds just once");
}

export const tool = [
  defineScenario({
    id: "tool/allow",
    process: "shared",
    summary: "A command, allowed once; then another",
    needsAsking: true,
    needsAllow: true,
    needsTools: [WORK_TOOLS],
    async run(driver) {
      const work = newWork(driver);
      const session = await driver.open();
      const turn = session.start(...askForWork(driver, { permission: "allow" }, work));
      const result = await turn.finish();
      if (typeof work.proof === "string" || driver.hasRun(work.proof)) {
        if (driver.usesModel && result.stopReason === "end_turn" && result.permissionRequests.length > 0)
          await session.prompt(...askForWork(driver, { permission: "allow", answersAtOnce: true }));
        return;
      }
      if (result.permissionRequests.length > 0) needAnswered(driver, result);
      else if (!driver.usesModel && !turn.observed?.toolCalls.length) driver.skip("the agent called no tool");
      if (!driver.usesModel || !result.stopReason || driver.protocolVersion === 2 || driver.profile.terminal) return;
      await session.agent.close();
      // Shows whether the missing terminal is the cause.
      const withTerminal = await driver.open({ capabilities: { terminal: true } });
      await withTerminal.prompt(...askForWork(driver, { permission: "allow" }));
    },
  }),
  defineScenario({
    id: "tool/reject",
    process: "shared",
    summary: "A command, rejected; then two at once, and a plain prompt",
    needsAsking: true,
    needsTools: [WORK_TOOLS],
    async run(driver) {
      const session = await driver.open();
      needAnswered(driver, await session.prompt(...askForWork(driver, { permission: "reject" })));
      if (!driver.usesModel) return;
      if (worksOnFiles(driver)) await session.prompt(...askForWork(driver, { answersAtOnce: true }));
      else {
        const jobs = [driver.job(), driver.job()];
        await session.prompt(marked(driver, "Run both commands."), {
          model: [{ shell: jobs.map(({ command }) => command) }, answer(driver)],
          watch: jobs,
        });
      }
      await chat(driver, session);
    },
  }),
  defineScenario({
    id: "tool/error",
    process: "shared",
    summary:
      "A command whose permission request gets no answer for four seconds and then an error, then one that gets an option never offered; in v2 also a dismissal and a custom outcome",
    needsAsking: true,
    needsTools: [WORK_TOOLS],
    async run(driver) {
      const session = await driver.open();
      const turn = session.start(...askForWork(driver, { permission: "hold" }));
      if (await turn.reaches("permission")) await session.agent.quiet(outlasting(PATIENCE.userSilence));
      turn.answer("error");
      needAnswered(driver, await turn.finish());
      await session.prompt(...askForWork(driver, { permission: "unoffered" }));
      for (const permission of driver.protocolVersion === 2 ? (["cancelled", "custom"] as const) : [])
        await session.prompt(...askForWork(driver, { permission }));
    },
  }),
  builtInScenario("tool/rounds", "shared", playMishaps),
  defineScenario({
    id: "tool/lookups",
    process: "shared",
    summary: "The model calls each tool that only looks things up, such as grep",
    needsModel: true,
    needsAllow: true,
    async run(driver) {
      const steps = lookupTools(driver).map((name) => ({ call: { name } }));
      const session = await driver.open();
      await session.prompt(marked(driver, "Have a look around."), {
        model: [...steps, answer(driver)],
        permission: "allow",
      });
    },
  }),
  defineScenario({
    id: "tool/always",
    process: "last",
    summary: "A command that is allowed for good, and a tool that is rejected for good, each followed by another call",
    needsModel: true,
    needsOwnHome: true,
    needsAsking: true,
    needsAllow: true,
    needsTools: [WORK_TOOLS],
    async run(driver) {
      const session = await driver.open();
      const { permissionRequests } = await session.prompt(...askForWork(driver, { permission: "allow-always" }));
      if (permissionRequests.length === 0) driver.skip("the agent never asked permission");
      await session.prompt(...askForWork(driver, { permission: "allow" }));
      // Another tool, if there is one, since the agent may now run commands unasked.
      const path = join(driver.cwd, "never.txt");
      const writing = driver.hasTool("write") && {
        model: [{ write: { path, content: "hello\n" } }, answer(driver)],
        watch: [path],
      };
      for (const permission of ["reject-always", "reject"] as const)
        await session.prompt(...askForWork(driver, { ...writing, permission }));
    },
  }),
];
