import {
  AgentFailure,
  type Connection,
  type Driver,
  defineScenario,
  type ModelStep,
  type Scenario,
  type Session,
} from "../../src/scripting.js";
import { marked } from "../turns.js";

/** No busy machine delays what an agent does at once for so long. */
export const AT_ONCE_MS = 5000;
/** The same for the end of a turn, or of a process. */
export const IN_THE_END_MS = 20_000;
/** Time to store what has happened, for an agent that does so in the background. */
export const STORING_MS = 2000;

/**
 * A conversation in which an agent may rightly give up, so no rule judges it. A snapshot holds what the scenario
 * says that it saw, and the turns that have a `probe`, under that label.
 */
export const hardship = (scenario: Scenario): Scenario =>
  defineScenario({ inSnapshot: "hardship", needsModel: true, needsOwnHome: true, ...scenario });

/** For a request that the agent may never answer, which must not shorten the waits of other scenarios. */
export const PERHAPS = { withinMs: 2 * IN_THE_END_MS, lenient: true };

/** That the agent cannot go on in these steps is one more fact. */
export async function enduring(driver: Driver, what: string, steps: () => Promise<unknown>): Promise<void> {
  try {
    await steps();
  } catch (error) {
    if (!(error instanceof AgentFailure)) throw error;
    driver.saw(what, error.message);
  }
}

/** A turn in which each of these steps is allowed, and told under `probe`. */
export function run(driver: Driver, session: Session, steps: ModelStep[], probe: string): Promise<unknown> {
  const model = [...steps, { say: "That is all." }];
  return session.prompt(marked(driver, "Run it."), { model, permission: "allow", probe, giveUpAfterMs: IN_THE_END_MS });
}

export type Trial = (driver: Driver, agent: Connection, probe: string) => Promise<unknown>;

/** The same process if it can go on, and else a new one. */
export const fitOrNew = async (driver: Driver, agent: Connection | undefined): Promise<Connection> =>
  agent && !agent.isGone && agent.hasAnsweredAll ? agent : driver.start();

export async function playTrials(driver: Driver, trials: Record<string, Trial>): Promise<void> {
  let agent: Connection | undefined;
  for (const [probe, trial] of Object.entries(trials)) {
    const alive = await fitOrNew(driver, agent);
    agent = alive;
    await enduring(driver, probe, () => trial(driver, alive, probe));
  }
}
