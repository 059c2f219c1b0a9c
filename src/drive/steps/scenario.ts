import { allows } from "../../client/permissions.js";
import { SIGNS, type ToolKind } from "../../model/tools/kinds.js";
import { requireOwn } from "../../support/package.js";
import type { Connection } from "../connection.js";
import type { Driver } from "../driver.js";
import type { Scenario } from "../scenario.js";
import { StepRunner } from "./runner.js";
import { allSteps, changesSettings, repliesOf, speaksOfModel } from "./step-facts.js";
import type { PromptStep, ScenarioData, Step } from "./types.js";

const promptsIn = (steps: Step[]): PromptStep[] => allSteps(steps).filter((step) => "prompt" in step);

function toolsCalledIn(steps: Step[]): ToolKind[] {
  const replies = promptsIn(steps).flatMap(repliesOf);
  const kinds = Object.keys(SIGNS) as ToolKind[];
  return kinds.filter((kind) => replies.some((reply) => reply[kind] ?? (kind === "shell" && reply.job)));
}

/** Ends the scenario if the agent, or the user, keeps its steps from meaning what they say. */
function checkNeeds(driver: Driver, { needs, steps }: ScenarioData): void {
  for (const feature of needs?.features ?? []) driver.needFeature(feature);
  const lacking = driver.usesModel && toolsCalledIn(steps).find((kind) => !driver.mayHaveTool(kind));
  if (!lacking) return;
  const instead = `in a scenario file, put call: { name: … } with a harmless tool of its own in place of ${lacking === "shell" ? "job or shell" : lacking}`;
  driver.skip(`${driver.whyNoTool(lacking)}. Or, ${instead}`);
}

/** A step that waited in vain leaves the scenario not exercised. */
export async function playSteps(driver: Driver, steps: Step[], runner = new StepRunner(driver)): Promise<void> {
  await runner.runAll(steps);
  if (runner.misses.length > 0) driver.skip(runner.misses.join("; "));
}

/** What a built-in scenario does after its steps, with the same agent. */
type Sequel = (driver: Driver, agent: Connection) => Promise<void>;

export function scenarioOf(data: ScenarioData, sequel?: Sequel): Scenario {
  const { id, summary = "", client, needs, steps } = data;
  const prompts = promptsIn(steps);
  return {
    id,
    summary,
    client,
    needs: prompts.length > 0 ? "turn" : "session",
    cost: { prompts: prompts.reduce((sum, { repeat }) => sum + (repeat ? repeat + 2 : 1), 0) },
    features: needs?.features,
    needsModel: needs?.model ?? allSteps(steps).some(speaksOfModel),
    adaptsToModel: prompts.some(({ during, cancel }) => during || (typeof cancel === "object" && !cancel.at)),
    needsTools: needs?.tools,
    needsAllow: prompts.some(({ permission = [] }) => [permission].flat().some(allows)),
    changesSettings: allSteps(steps).some(changesSettings),
    async run(driver) {
      const runner = new StepRunner(driver);
      if (needs?.features) await runner.sessions.agent();
      checkNeeds(driver, data);
      await playSteps(driver, steps, runner);
      await sequel?.(driver, await runner.sessions.agent());
    },
  };
}

/** A scenario that is written in suites/steps. */
export function builtInScenario(id: string, process?: Scenario["process"], sequel?: Sequel): Scenario {
  return {
    ...scenarioOf((requireOwn("#dist/scenarios.json") as Record<string, ScenarioData>)[id] as ScenarioData, sequel),
    process,
  };
}
