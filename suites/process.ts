import { type Driver, defineScenario, type Job, type RunningTurn, type Session } from "../src/scripting.js";
import { askToRun, HELD, isMidStream, marked } from "./turns.js";

/** Brings a turn to where a long job runs or, with none, to mid-stream. `isAtWork` is false if it ended first. */
export async function startWorking(
  driver: Driver,
  session: Session,
  job: Job | undefined,
): Promise<{ turn: RunningTurn; isAtWork: boolean }> {
  const turn = job
    ? session.start(...askToRun(driver, job, { permission: "allow" }))
    : session.start(marked(driver, driver.prompts.long), { model: HELD });
  return { turn, isAtWork: await (job ? turn.reaches("command") : isMidStream(driver, turn)) };
}

/** Closes stdin in the middle of a turn, with a command running if there can be one. */
export async function quitMidTurn(driver: Driver, session: Session): Promise<void> {
  const job = driver.hasTool("shell") ? driver.job({ long: true }) : undefined;
  const { turn, isAtWork } = await startWorking(driver, session, job);
  if (job && isAtWork) await turn.lasts(500);
  turn.release();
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
