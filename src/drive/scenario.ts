import type { Driver } from "./driver.js";
import type { ScenarioInfo } from "./scenario-info.js";

/** A conversation to have with an agent. It holds no verdict: every rule watches it. */
export interface Scenario extends ScenarioInfo {
  /** Called a second time if the agent fails to start beside others, or in a process that another scenario used. */
  run(driver: Driver): Promise<unknown>;
}

/** Gives a scenario its types. */
export function defineScenario(scenario: Scenario): Scenario {
  return scenario;
}
