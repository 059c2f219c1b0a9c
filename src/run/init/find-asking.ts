import type { AgentProfile } from "../../driver/context.js";
import { type Asking, settingsToTry, trySettings } from "../asking.js";
import type { CheckOptions } from "../options.js";
import { Run } from "../run.js";

export async function findAsking(options: CheckOptions, profile: AgentProfile): Promise<Asking> {
  const run = new Run(options, {});
  Object.assign(run.profile, profile);
  let order = 0;
  try {
    return await trySettings({
      settings: run.settings,
      candidates: settingsToTry(profile, run.settings),
      play: (scenario, settings) => run.play(scenario, ++order, { settings }),
    });
  } finally {
    await run.close();
  }
}
