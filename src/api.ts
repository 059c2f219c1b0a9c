import { SCENARIOS } from "../suites/index.js";
import type { Driver } from "./drive/driver.js";
import type { Scenario } from "./drive/scenario.js";
import type { Report } from "./judge/results.js";
import { published } from "./report/json.js";
import { lintTraces } from "./run/lint.js";
import { withOwnModel } from "./run/model-choice.js";
import type { CheckOptions, LintOptions } from "./run/options.js";
import { checkOneClient } from "./run/plan.js";
import { existingIn, scenariosFor } from "./run/select.js";
import { UsageError } from "./support/errors.js";
import { isObject } from "./support/json.js";
import { problemWithOptions } from "./support/option-check.js";

/** What starts agents is loaded late, since a module of rules imports this package too, and `lint` needs none of it. */
async function runScenarios(
  scenarios: readonly Scenario[],
  options: CheckOptions,
  existing?: string[],
): Promise<Report> {
  return published(await (await import("./run/run-scenarios.js")).runScenarios(scenarios, options, { existing }));
}

/** Holds the API's options to the config's schema, since a slip in one may allow a tool or hide a fault. */
function checked<Options extends Partial<CheckOptions>>(options: Options): Options {
  if (!isObject(options)) throw new UsageError("The options must be an object.");
  const { signal: _, extraRules, extraScenarios, ...data } = options;
  const plain = { ...JSON.parse(JSON.stringify(data)), extraRules, extraScenarios };
  const problem = problemWithOptions("api", plain, "The options object");
  if (problem) throw new UsageError(problem);
  const [only, skip, include, scenarios] = [options.only, options.skip, options.include, options.scenarios].map(
    (list) => list && [list].flat(),
  );
  return { ...options, only, skip, include, scenarios };
}

/** Checks an agent, as the command line does, and returns the report. */
export async function check(options: CheckOptions): Promise<Report> {
  const valid = checked(options);
  const { scenarios: patterns, folder } = valid;
  const fromFiles = patterns ? (await import("./run/scenario-files.js")).loadScenarioFiles({ patterns, folder }) : [];
  const all = [...SCENARIOS, ...fromFiles];
  return runScenarios(scenariosFor(all, valid), valid, existingIn(all, valid));
}

/** What `converse` gives. */
export interface ConverseResult<Result> {
  /** What the script returned. Absent if the agent failed before the script's end. */
  result: Result | undefined;
  report: Report;
}

/** Has one conversation with an agent while every rule watches. An error thrown by the script is passed on. */
export async function converse<Result>(
  options: CheckOptions,
  script: (driver: Driver) => Promise<Result>,
): Promise<ConverseResult<Result>> {
  let result: Result | undefined;
  const run = async (driver: Driver): Promise<void> => {
    result = await script(driver);
  };
  checkOneClient(checked(options), "A conversation");
  const report = await runScenarios(
    [{ id: "script/conversation", summary: "A scripted conversation", isUsers: true, run }],
    withOwnModel({ ...checked(options), snapshot: undefined, updateSnapshot: undefined, shard: undefined }),
  );
  return { result, report };
}

/** Judges saved traces, given as files or folders. */
export async function lint(paths: string[], options: LintOptions = {}): Promise<Report> {
  return published(await lintTraces(paths, checked(options)));
}
