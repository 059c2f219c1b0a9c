import type { Scenario } from "../drive/scenario.js";
import { partsOf } from "../run/plan.js";
import { counted } from "../support/text.js";
import type { Choices } from "./config.js";

const USUAL_PROMPTS = 2;

/** What a run with the agent's own model says before it starts. */
export function costNotice(scenarios: Scenario[], choices: Choices): string[] {
  const { scriptedModel, repeat } = choices;
  if (scriptedModel !== false) return [];
  const promptsOf = ({ needs = "turn", needsModel, cost }: Scenario): number => {
    if (needs !== "turn" || needsModel) return 0;
    const { prompts = USUAL_PROMPTS, trials } = cost ?? {};
    return prompts + (trials ? (repeat ?? trials) : 0);
  };
  const total = partsOf(scenarios, choices)
    .flatMap((part) => part.scenarios)
    .reduce((sum, scenario) => sum + promptsOf(scenario), 0);
  return [
    `This sends about ${counted(total, "prompt")} to the agent's own model, which may cost money. Ctrl-C stops it.`,
  ];
}
