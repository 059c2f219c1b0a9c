import { defineScenario, offersTerminal, outlasting, PATIENCE } from "../../src/scripting.js";
import { askToRun, chat, marked, startCommand } from "../turns.js";

export const terminal = defineScenario({
  id: "client/terminal",
  process: "shared",
  summary: "A command that fails and one that is cancelled, then a plain prompt and time to release their terminals",
  isFor: offersTerminal,
  needsModel: true,
  needsAllow: true,
  needsTools: ["shell"],
  async run(driver) {
    const session = await driver.open();
    await session.prompt(...askToRun(driver, driver.job({ failing: true }), { permission: "allow" }));
    if (!session.agent.hasUsedTerminal) driver.notApplicable("the agent does not use the client's terminal");
    const turn = await startCommand(driver, session, marked(driver, "Run the long checks."));
    await turn?.cancel({ moment: "tool", labels: { crowded: true } });
    await chat(driver, session);
    const { agent } = session;
    if (!(await agent.until(() => agent.hasReleasedTerminals, 300))) await agent.quiet(outlasting(PATIENCE.release));
  },
});
