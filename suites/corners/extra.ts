import { type Driver, defineScenario, type ModelStep, type Scenario, type Session } from "../../src/scripting.js";
import { marked } from "../turns.js";

/** A conversation in which no rule can say what is right. It is played for a snapshot, which holds the agent's answer still. */
export const extra = (scenario: Scenario): Scenario =>
  defineScenario({ inSnapshot: "extra", needsModel: true, ...scenario });

/** One turn in which these steps are all allowed. */
export async function play(driver: Driver, session: Session, steps: ModelStep[], watch?: string[]): Promise<void> {
  if (steps.length === 0) return;
  const model = [...steps, { say: "That is all." }];
  await session.prompt(marked(driver, "See to it."), { model, permission: "allow", watch });
}

/** A text whose marks, on the lines `at`, show which part of it got through. */
export function linesWithMarks(driver: Driver, what: string, count: number, at: number[]): string {
  const line = (number: number): string =>
    `Line ${number} of a file that is long.${at.includes(number) ? ` ${driver.plant(`${what} ${number}`)}` : ""}\n`;
  return Array.from({ length: count }, (_, index) => line(index + 1)).join("");
}
