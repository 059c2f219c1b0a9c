import type { Scenario } from "../../drive/scenario.js";
import type { Report } from "../../judge/results.js";
import { UsageError } from "../../support/errors.js";
import { type CheckRun, checkOnce } from "../check-once.js";
import { type Choices, withConfig } from "../config.js";
import { exitCodeOf, stopOnSignals } from "../exit.js";
import { invocation } from "../invocation.js";
import { flagOf, launchWords } from "../launch.js";
import { withoutSnapshot, withSnapshot, withUsualSnapshot } from "../snapshot-choice.js";

export async function checkCommand(flags: Choices, suites: readonly Scenario[]): Promise<number> {
  if (!flags.ui) checkCombination(flags);
  const self = invocation();
  const rerun = (choice: string[]): string[] => [...self, ...choice, ...launchWords(flags)];
  const choices = withSnapshot(withUsualSnapshot(await withConfig(flags)), flags, rerun);
  const run = { choices, suites, rerun, signal: stopOnSignals() };
  if (flags.ui) return (await import("./ui.js")).uiCommand(run, flags);
  if (run.choices.watch && !replacesSuite(flags)) return (await import("../watch.js")).watch(run);
  return exitCodeOf(await runChosen(run), run.signal);
}

const SUITE_FLAGS = [
  "only",
  "skip",
  "include",
  "scenario",
  "shard",
  "repeat",
  "bail",
  "snapshot",
  "updateSnapshot",
] as const;

/** Refuses flags that would be ignored. What a config says of the suite is simply set aside. */
export function checkCombination(flags: Choices): void {
  const { explore, replay, seed, saveScenarios, watch } = flags;
  const [instead, second] = [explore !== undefined && "--explore", replay !== undefined && "--replay"].filter(Boolean);
  const ofSuite = SUITE_FLAGS.find((key) => flags[key] !== undefined);
  if (flags.cwd !== undefined) throw new UsageError("--cwd needs --ui. Each scenario has a new workspace.");
  if (flags.shard !== undefined && watch) throw new UsageError("--shard is for CI, so --watch does not go with it.");
  if (second) throw new UsageError("Give either --explore or --replay, not both.");
  if (instead && ofSuite)
    throw new UsageError(`${instead} runs in place of the suite, so ${flagOf(ofSuite)} does not go with it.`);
  if (instead && watch)
    throw new UsageError(`--watch does not go with ${instead}. Add --save-scenarios, and watch with --scenario.`);
  if (explore !== undefined && flags.realModel)
    throw new UsageError("--explore scripts each answer of the model, so --real-model does not go with it.");
  if (seed !== undefined && explore === undefined) throw new UsageError("--seed needs --explore <time>.");
  if (saveScenarios !== undefined && !instead)
    throw new UsageError("--save-scenarios needs --explore <time>, --replay <trace> or --ui.");
}

const replacesSuite = ({ explore, replay }: Choices): boolean => explore !== undefined || replay !== undefined;

/** Runs the suite, or what was asked for in its place. */
export async function runChosen(run: CheckRun): Promise<Report> {
  const instead = { ...run, choices: withoutSnapshot(run.choices) };
  if (run.choices.explore !== undefined) return (await import("./explore.js")).exploreOnce(instead);
  if (run.choices.replay !== undefined) return (await import("./replay.js")).replayOnce(instead);
  return checkOnce(run);
}
