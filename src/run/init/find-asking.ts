import { type Asking, settingsToTry, trySettings } from "../asking.js";
import { Run } from "../run.js";
import type { FirstTurn } from "./try-agent.js";

export async function findAsking({ options, profile, dummies }: FirstTurn): Promise<Asking> {
  const run = new Run(options, { dummies });
  Object.assign(run.profile, profile);
  const all = settingsToTry(profile, run.settings);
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
