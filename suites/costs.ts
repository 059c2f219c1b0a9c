import type { Scenario } from "../src/scripting.js";

/** What a scenario sends to an agent's own model, where that is not two prompts. A test holds the sum to a real run's. */
const COSTS: Record<string, Scenario["cost"]> = {
  "cancel/sweep": { prompts: 15 },
  "cancel/immediate": { prompts: 2, trials: 10 },
  "cancel/before-first-update": { prompts: 2, trials: 3 },
  "cancel/mid-stream": { prompts: 2, trials: 3 },
  "cancel/twice": { prompts: 2, trials: 2 },
  "cancel/permission": { prompts: 2, trials: 3 },
  "cancel/tool": { prompts: 2, trials: 3 },
  "turn/content": { prompts: 4 },
  "turn/commands": { prompts: 3 },
  "session/load": { prompts: 4 },
  "session/resume": { prompts: 4 },
  "session/concurrent": { prompts: 4 },
  "desktop/attachment": { prompts: 3 },
  "desktop/during-turn": { prompts: 4 },
};

export const withCost = (scenario: Scenario): Scenario => ({ cost: COSTS[scenario.id], ...scenario });
