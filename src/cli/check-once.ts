import type { Scenario } from "../drive/scenario.js";
import type { TraceResult } from "../judge/engine/trace-result.js";
import type { Report } from "../judge/results.js";
import type { Observer } from "../run/observer.js";
import { runScenarios } from "../run/run-scenarios.js";
import { existingIn, scenariosFor } from "../run/select.js";
import { listed } from "../support/text.js";
import type { Choices } from "./config.js";
import { costNotice } from "./cost-notice.js";
import { filesOf, launchOf } from "./launch.js";
import { scenarioFilesOf } from "./modules.js";
import { showProgress } from "./progress.js";
import { prepareReporting } from "./reporting.js";

export interface CheckRun {
  choices: Choices;
  suites: readonly Scenario[];
  signal: AbortSignal;
  /** The words of a command that starts the same agent, with these flags to say what it runs. */
  rerun(flags: string[]): string[];
  /** Scenarios to run ahead of the rest, in this order. */
  first?: string[];
  /** Lines to show as a scenario ends. */
  remarksOn?(result: TraceResult): string[];
  /** Another run takes this one's place, so it has no report. */
  isSuperseded?(): boolean;
  observers?: Observer[];
  /** The agent is not the user's. */
  isDemo?: boolean;
}

export async function checkOnce(run: CheckRun): Promise<Report> {
  const { choices, suites, signal, rerun, first = [], observers = [], isDemo } = run;
  const launch = await launchOf(choices);
  const fromFiles = await scenarioFilesOf(choices);
  const inputs = [...filesOf(launch.command, choices), ...fromFiles.flatMap(({ file }) => file ?? [])];
  const reporting = await prepareReporting(
    choices,
    inputs,
    choices.only || choices.shard || isDemo ? "part" : "suite",
    choices,
  );
  const options = { ...reporting.options, ...launch, signal };
  const selected = scenariosFor([...suites, ...fromFiles], options);
  const ahead = [...new Set(first)].flatMap((id) => selected.find((scenario) => scenario.id === id) ?? []);
  const scenarios = [
    ...ahead.map((scenario) => ({ ...scenario, lead: Number.MAX_SAFE_INTEGER })),
    ...selected.filter((scenario) => !ahead.includes(scenario)),
  ];
  reporting.screen.print(costNotice(scenarios, choices));
  const progress = await showProgress(reporting.screen, choices.verbose, run.remarksOn);
  const report = await runScenarios(scenarios, options, {
    rerun: ({ id, file }, role) => rerun([...(file === undefined ? [] : ["--scenario", file]), "--only", id, ...role]),
    existing: existingIn([...suites, ...fromFiles], options),
    observers: [progress, ...reporting.observers, ...observers],
  }).finally(progress.stop);
  const leftOut = fromFiles.filter((scenario) => choices.scenario && !selected.includes(scenario)).map(({ id }) => id);
  if (leftOut.length > 0) report.notices.push(`Of the scenario files, --only or --skip left out ${listed(leftOut)}.`);
  if (report.interrupted && run.isSuperseded?.()) reporting.discard();
  else await reporting.deliver(report);
  return report;
}
