import type { Scenario } from "../../driver/scenario.js";
import type { Report } from "../../judge/results.js";
import { scenariosFor } from "../../run/api.js";
import { runScenarios } from "../../run/run.js";
import { type Choices, withConfig } from "../config.js";
import { exitCodeOf, stopOnSignals } from "../exit.js";
import { launchOf, launchWords } from "../launch.js";
import { showProgress } from "../progress.js";
import { prepareReporting } from "../reporting.js";

export interface CheckRun {
  choices: Choices;
  suites: readonly Scenario[];
  signal: AbortSignal;
  rerun(scenario: string): string[];
  /** Scenarios to run ahead of the rest. */
  first?: string[];
}

export async function checkCommand(flags: Choices, suites: readonly Scenario[]): Promise<number> {
  const rerun = (scenario: string): string[] => ["acp-check", "--only", scenario, ...launchWords(flags)];
  const run = { choices: await withConfig(flags), suites, rerun, signal: stopOnSignals() };
  if (run.choices.watch) return (await import("../watch.js")).watch(run, checkOnce);
  return exitCodeOf(await checkOnce(run), run.signal);
}

export async function checkOnce({ choices, suites, signal, rerun, first = [] }: CheckRun): Promise<Report> {
  const reporting = await prepareReporting(choices, choices.command);
  const options = { ...reporting.options, ...(await launchOf(choices)), signal };
  const scenarios = scenariosFor(suites, options).sort(
    (a, b) => Number(first.includes(b.id)) - Number(first.includes(a.id)),
  );
  const progress = await showProgress(reporting.screen, options);
  const report = await runScenarios(scenarios, options, {
    rerun,
    observers: [progress, ...reporting.observers],
  }).finally(progress.stop);
  await reporting.deliver(report);
  return report;
}
