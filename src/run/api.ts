import type { Driver } from "../driver/driver.js";
import type { Scenario } from "../driver/scenario.js";
import type { Report } from "../judge/results.js";
import { type LintOptions, lintTraces } from "./lint.js";
import type { CheckOptions } from "./options.js";
import { checkIds } from "./rule-set.js";
import { runScenarios } from "./run.js";
import { select } from "./select.js";

export function scenariosFor(builtIn: readonly Scenario[], options: Partial<CheckOptions>): Scenario[] {
  const all = [...builtIn, ...(options.extraScenarios ?? [])];
  checkIds(
    "scenario",
    all.map(({ id }) => id),
  );
  return select(all, options);
}

/** Checks an agent, as the command line does, and returns the report. */
export async function check(options: CheckOptions): Promise<Report> {
  // Loaded late because the suites are themselves written against this API.
  const { SCENARIOS } = await import("../../suites/index.js");
  return runScenarios(scenariosFor(SCENARIOS, options), options);
}

/**
 * Has one conversation with an agent while every rule watches. `result` is what the script returned,
 * and is absent if the agent failed before the script's end. An error thrown by the script is passed on.
 */
export async function converse<Result>(
  options: CheckOptions,
  script: (driver: Driver) => Promise<Result>,
): Promise<{ result: Result | undefined; report: Report }> {
  let result: Result | undefined;
  const run = async (driver: Driver): Promise<void> => {
    result = await script(driver);
  };
  const report = await runScenarios([{ id: "script/conversation", summary: "A scripted conversation", run }], options);
  return { result, report };
}

/** Judges saved traces, given as files or folders. */
export function lint(paths: string[], options: LintOptions = {}): Promise<Report> {
  return lintTraces(paths, options);
}
