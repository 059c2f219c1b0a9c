import type { Report } from "../judge/results.js";
import { UsageError } from "../support/errors.js";
import { type CheckRun, checkOnce } from "./check-once.js";
import type { Choices } from "./config.js";

const SUITE_FLAGS = ["only", "skip", "include", "scenario", "repeat"] as const;

/** Refuses flags that would be ignored. What a config says of the suite is simply set aside. */
export function checkCombination(flags: Choices): void {
  const { explore, replay, seed, saveScenarios, watch } = flags;
  const [instead, second] = [explore !== undefined && "--explore", replay !== undefined && "--replay"].filter(Boolean);
  const ofSuite = SUITE_FLAGS.find((key) => flags[key] !== undefined);
  if (second) throw new UsageError("Give either --explore or --replay, not both.");
  if (instead && ofSuite)
    throw new UsageError(`${instead} runs in place of the suite, so --${ofSuite} does not go with it.`);
  if (instead && watch)
    throw new UsageError(`--watch does not go with ${instead}. Add --save-scenarios, and watch with --scenario.`);
  if (explore !== undefined && flags.realModel)
    throw new UsageError("--explore scripts each answer of the model, so --real-model does not go with it.");
  if (seed !== undefined && explore === undefined) throw new UsageError("--seed needs --explore <time>.");
  if (saveScenarios !== undefined && !instead)
    throw new UsageError("--save-scenarios needs --explore <time> or --replay <trace>.");
}

export const replacesSuite = ({ explore, replay }: Choices): boolean => explore !== undefined || replay !== undefined;

/** Runs the suite, or what was asked for in its place. */
export async function runChosen(run: CheckRun): Promise<Report> {
  if (run.choices.explore !== undefined) return (await import("./commands/explore.js")).exploreOnce(run);
  if (run.choices.replay !== undefined) return (await import("./commands/replay.js")).replayOnce(run);
  return checkOnce(run);
}
