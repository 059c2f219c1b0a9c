import { requireOwn } from "../../support/package.js";
import type { Scenario } from "../scenario.js";
import { scenarioOf } from "./scenario.js";
import type { ScenarioData } from "./types.js";

/** A scenario that is written in suites/steps. */
export function builtInScenario(id: string, process?: Scenario["process"]): Scenario {
  return {
    ...scenarioOf((requireOwn("#dist/scenarios.json") as Record<string, ScenarioData>)[id] as ScenarioData),
    process,
  };
}
