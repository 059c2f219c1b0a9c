import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { Settings } from "../driver/context.js";
import type { Scenario } from "../driver/scenario.js";
import type { Handover } from "../driver/scenario-processes.js";
import { rankReached, stageRank } from "../judge/doubts.js";
import type { Report } from "../judge/results.js";
import type { TraceResult } from "../judge/trace-result.js";
import { reportOf } from "../judge/verdict.js";
import { Deadlines } from "../pool/deadlines.js";
import { ProcessPool } from "../pool/process-pool.js";
import { Scheduler } from "../pool/scheduler.js";
import type { Named, TraceHeader } from "../trace/events.js";
import { Redactor } from "../trace/redact.js";
import type { Observer } from "./observer.js";
import { type CheckOptions, jobsOf, settingsOf } from "./options.js";
import { rulesFor } from "./rule-set.js";
import { runScenario } from "./scenario-run.js";
import { scrubReport } from "./scrub.js";
import { prepareTraceDir } from "./trace-dir.js";

export interface RunExtras {
  observers?: Observer[];
  /** The words of a command that runs one scenario again. */
  rerun?(scenario: string): string[];
  workspace?: string;
  /** What the user asked to see in each scenario. */
  named?: Named[];
}

/** Runs scenarios against an agent and reports. The first to start the agent runs alone, and shows what the rest can do. */
export async function runScenarios(
  scenarios: readonly Scenario[],
  options: CheckOptions,
  extras: RunExtras = {},
): Promise<Report> {
  const settings = { ...settingsOf(options), workspace: extras.workspace };
  const { observers = [] } = extras;
  const ruleSet = rulesFor(options);
  const scheduler = new Scheduler(jobsOf(options));
  const { env, command, home } = settings.recipe;
  const redactor = new Redactor({ environments: [process.env, env], command, files: Object.values(home ?? {}) });
  const stop = new AbortController();
  const interrupt = (): void => stop.abort();
  setMaxListeners(0, stop.signal);
  options.signal?.addEventListener("abort", interrupt);
  if (options.signal?.aborted) interrupt();
  if (options.traceDir !== undefined) prepareTraceDir(options.traceDir);
  const shared = {
    settings,
    ruleSet,
    policy: options,
    notices: new Set<string>(),
    redactor,
    observers,
    profile: {},
    deadlines: new Deadlines(!options.baseline && !options.rules?.["process/hang"]),
    pool: new ProcessPool<Handover>(jobsOf(options), !options.isolate),
    traceDir: options.traceDir,
    signal: stop.signal,
  };
  const run = randomUUID();

  const runOne = async (scenario: Scenario, order: number): Promise<TraceResult> => {
    const rerun = extras.rerun && redactor.words(extras.rerun(scenario.id));
    const named = options.only?.includes(scenario.id) ? ["scenario" as const] : extras.named;
    const own = options.extraScenarios?.some(({ id }) => id === scenario.id) || undefined;
    const expect = settings.expect && {
      ...settings.expect,
      modelSees: settings.expect.modelSees?.map((text) => redactor.text(text)),
    };
    const header = { ...headerOf(scenario, settings), run, order, rerun, named, own, expect };
    const result = await runScenario(scenario, { ...shared, machine: scheduler.share(), header });
    for (const observer of observers) observer.finished?.(result);
    return result;
  };

  for (const observer of observers) observer.planned?.(scenarios.map(({ id }) => id));
  const results: TraceResult[] = [];
  let rest: Promise<TraceResult>[] = [];
  try {
    let first: TraceResult | undefined;
    while (!first && results.length < scenarios.length) {
      const result = await runOne(scenarios[results.length] as Scenario, results.length);
      results.push(result);
      if (result.spawned && result.scenario.status !== "not-applicable") first = result;
    }
    rest = scenarios
      .slice(results.length)
      .map((scenario, index) => runOne(unlessHopeless(scenario, first), results.length + index));
    const report = reportOf([...results, ...(await Promise.all(rest))], ruleSet.rules, options);
    report.notices.push(...shared.notices);
    return scrubReport(report, redactor);
  } finally {
    interrupt();
    await Promise.allSettled(rest);
    options.signal?.removeEventListener("abort", interrupt);
  }
}

function headerOf({ id, needs = "turn" }: Scenario, settings: Settings): TraceHeader {
  const { timeoutMs, startupTimeoutMs, cancelBudgetMs, scriptedModel } = settings;
  return {
    acpCheckTrace: 1,
    scenario: id,
    needs,
    budgets: { timeoutMs, startupTimeoutMs, cancelBudgetMs },
    scriptedModel,
  };
}

/** Skips a scenario that needs more than the first one could get from the agent. */
function unlessHopeless(scenario: Scenario, first: TraceResult | undefined): Scenario {
  const needed = Math.min(stageRank(scenario.needs ?? "turn"), stageRank(first?.header?.needs));
  if (!first || rankReached([first]) >= needed) return scenario;
  const reason = `the agent did not get far enough in ${first.scenario.id}`;
  return { ...scenario, needsModel: false, run: async (driver) => driver.skip(reason) };
}
