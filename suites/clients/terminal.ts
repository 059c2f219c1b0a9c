import { defineScenario, offersTerminal, outlasting, PATIENCE } from "../../src/scripting.js";
import { askToRun } from "../turns.js";

export const terminal = defineScenario({
  id: "client/terminal",
  process: "shared",
  summary: "A command that fails and one that is cancelled, then time to release their terminals",
  isFor: offersTerminal,
  needsModel: true,
  needsAllow: true,
  needsTools: ["shell"],
  async run(driver) {
    const session = await driver.open();
    await session.prompt(...askToRun(driver, driver.job({ failing: true }), { permission: "allow" }));
    if (!session.agent.hasUsedTerminal) driver.notApplicable("the agent does not use the client's terminal");
    const turn = session.start(...askToRun(driver, driver.job({ long: true }), { permission: "allow" }));
    await turn.reaches("command");
    await turn.cancel({ moment: "tool", labels: { crowded: true } });
    await session.agent.quiet(outlasting(PATIENCE.release));
  },
});
