import { defineScenario } from "../../src/scripting.js";
import { chat, HELD, isMidStream, marked } from "../turns.js";
import { askForWork, canWork } from "../work.js";
import { untilWithdrawn } from "./withdrawal.js";

export const sessions = [
  defineScenario({
    id: "session/close-busy",
    protocolVersion: 2,
    process: "shared",
    summary: "A close right behind a prompt, a close with a permission request open, and a delete in mid-turn",
    needsAsking: true,
    async run(driver) {
      const hasty = await driver.open();
      const { agent } = hasty;
      const long = (): Parameters<typeof hasty.start> => [marked(driver, driver.prompts.long), { model: HELD }];
      const behind = hasty.start(...long());
      await hasty.request("session/close");
      behind.release();
      await behind.finish();
      if (canWork(driver)) {
        const asking = await agent.newSession();
        const turn = asking.start(...askForWork(driver, { permission: "hold" }));
        if (await turn.reaches("permission")) await untilWithdrawn(asking, turn, () => asking.request("session/close"));
        await turn.finish();
      }
      if (agent.supports("sessionCapabilities.delete")) {
        const doomed = await agent.newSession();
        const turn = doomed.start(...long());
        if (await isMidStream(driver, turn)) await doomed.request("session/delete", {}, { quick: true });
        turn.release();
        await turn.finish();
      }
      await agent.quiet(500);
    },
  }),
  defineScenario({
    id: "session/resume-open",
    protocolVersion: 2,
    process: "shared",
    summary: "Resumes an open session with no history, then with one, with and without a replay; then after a close",
    async run(driver) {
      const session = await driver.open();
      const { agent, id } = session;
      const canAdd = agent.supports("sessionCapabilities.additionalDirectories");
      // Some agents store a session only once it has had a turn, so a refusal does not end the scenario.
      await session.request("session/load", { cwd: driver.cwd });
      await chat(driver, session);
      for (const method of ["session/resume", "session/load"] as const) await agent.restore(method, id);
      if (!(await session.request("session/close")).result) return;
      await chat(
        driver,
        await agent.restore("session/resume", id, canAdd ? { additionalDirectories: [driver.folder("extra")] } : {}),
      );
    },
  }),
];
