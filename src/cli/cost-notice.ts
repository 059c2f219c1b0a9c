import type { Scenario } from "../drive/scenario.js";
import { versionsIn } from "../protocol/versions.js";
import { counted } from "../support/text.js";
import type { Choices } from "./config.js";

const USUAL_PROMPTS = 2;

/** What a run with the agent's own model says before it starts. */
export function costNotice(scenarios: Scenario[], { scriptedModel, protocol, repeat }: Choices): string[] {
  if (scriptedModel !== false) return [];
  const promptsOf = ({ needs = "turn", needsModel, cost, protocolVersion }: Scenario): number => {
    if (needs !== "turn" || needsModel) return 0;
    const { prompts = USUAL_PROMPTS, trials } = cost ?? {};
    return (prompts + (trials ? (repeat ?? trials) : 0)) * (protocolVersion ? 1 : versionsIn(protocol).length);
  };
  const total = scenarios.reduce((sum, scenario) => sum + promptsOf(scenario), 0);
  return [
    `This sends about ${counted(total, "prompt")} to the agent's own model, which may cost money. Ctrl-C stops it.`,
  ];
}
