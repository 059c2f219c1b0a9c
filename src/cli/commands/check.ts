import type { Scenario } from "../../driver/scenario.js";
import { checkOnce } from "../check-once.js";
import { type Choices, withConfig } from "../config.js";
import { exitCodeOf, stopOnSignals } from "../exit.js";
import { launchWords } from "../launch.js";

export async function checkCommand(flags: Choices, suites: readonly Scenario[]): Promise<number> {
  const rerun = (scenario: string): string[] => ["acp-check", "--only", scenario, ...launchWords(flags)];
  const run = { choices: await withConfig(flags), suites, rerun, signal: stopOnSignals() };
  if (run.choices.watch) return (await import("../watch.js")).watch(run);
  return exitCodeOf(await checkOnce(run), run.signal);
}
