import { type Driver, defineScenario, type Session } from "../src/scripting.js";
import { askToRun, HELD, isMidStream } from "./turns.js";

/** Closes stdin in the middle of a turn, with a command running if there can be one. */
export async function quitMidTurn(driver: Driver, session: Session): Promise<void> {
  if (driver.hasTool("shell")) {
    const turn = session.start(...askToRun(driver, driver.job({ long: true }), { permission: "allow" }));
    if (await turn.reaches("command")) await turn.lasts(500);
  } else {
    const turn = session.start(driver.prompts.long, { model: HELD });
    await isMidStream(driver, turn);
    turn.release();
  }
  await session.agent.close();
}

export const shutdown = defineScenario({
  id: "process/shutdown",
  process: "last",
  summary: "Closes stdin in the middle of a turn, with a command running if there can be one",
  adaptsToModel: true,
  async run(driver) {
    const session = await driver.open();
    await session.prompt(driver.prompts.text);
    await quitMidTurn(driver, session);
  },
});
