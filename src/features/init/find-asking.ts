import { type Asking, settingsToTry, trySettings } from "../../drive/asking-search.js";
import { Run } from "../../run/run.js";
import type { FirstTurn } from "./try-agent.js";

export async function findAsking({ options, agentFacts, dummies }: FirstTurn): Promise<Asking> {
  const run = new Run(options, { dummies });
  Object.assign(run.agentFacts, agentFacts);
  const all = settingsToTry(agentFacts, run.settings);
  const candidates = all.filter(({ mode, option }) => run.settings.recipe.home || (mode ?? option) === undefined);
  let order = 0;
  try {
    const asking = await trySettings({
      settings: run.settings,
      candidates,
      play: (scenario, settings) => run.play(scenario, ++order, { settings }),
    });
    return { ...asking, wasHeldBack: candidates.length < all.length };
  } finally {
    await run.close();
  }
}
