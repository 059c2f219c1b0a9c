import type { Scenario } from "../../drive/scenario.js";
import { type Choices, withConfig } from "../config.js";
import { exitCodeOf, stopOnSignals } from "../exit.js";
import { invocation } from "../invocation.js";
import { launchWords } from "../launch.js";
import { checkCombination, replacesSuite, runChosen } from "../run-chosen.js";

export async function checkCommand(flags: Choices, suites: readonly Scenario[]): Promise<number> {
  checkCombination(flags);
  const self = invocation();
  const rerun = (choice: string[]): string[] => [...self, ...choice, ...launchWords(flags)];
  const run = { choices: await withConfig(flags), suites, rerun, signal: stopOnSignals() };
  if (run.choices.watch && !replacesSuite(flags)) return (await import("../watch.js")).watch(run);
  return exitCodeOf(await runChosen(run), run.signal);
}
