import { groupBy } from "../support/lists.js";
import { listed } from "../support/text.js";
import { DEFAULT_CANCEL_BUDGET_MS } from "../trace/events.js";
import { applyBaseline } from "./baseline.js";
import { doubtsAbout } from "./doubts.js";
import type { RuleFindings } from "./explain.js";
import type { Policy } from "./policy.js";
import { failsRun } from "./policy.js";
import type { Report, RuleResult, Verdict } from "./results.js";
import type { Rule } from "./rule.js";
import { SEVERITIES } from "./severity.js";
import { mergeBySubject } from "./subjects.js";
import type { TraceResult } from "./trace-result.js";

export const NEEDS_MODEL = "needs --scripted-model";

/** Merges the judged traces of one run into its report. */
export function reportOf(traces: TraceResult[], rules: readonly Rule[], policy: Policy): Report {
  const scripted = traces.some(({ header }) => header?.scriptedModel);
  const usedModel = traces.some((trace) => trace.usedModel);
  const isRun = traces.some(({ header }) => header?.scenario !== undefined);
  const withoutModel = isRun ? NEEDS_MODEL : "a recording does not show the agent's model";
  const noModel = scripted ? "the agent never called the scripted model" : withoutModel;
  const byRule = rules.map((rule, index): RuleFindings => {
    const parts = traces.map((trace) => trace.byRule[index] as RuleFindings);
    return {
      rule,
      findings: mergeBySubject(
        parts.flatMap(({ findings }) => findings),
        policy.baseline,
      ),
      passed: parts.some(({ passed }) => passed),
      notExercised: rule.needsModel && !usedModel ? noModel : parts.find((part) => part.notExercised)?.notExercised,
      notApplicable: parts.find((part) => part.notApplicable)?.notApplicable,
      reportedUnder: [...new Set(parts.flatMap(({ reportedUnder }) => reportedUnder))],
    };
  });
  const cancellations = traces.flatMap((trace) => trace.cancellations);
  const stopReasons = groupBy(
    traces.flatMap((trace) => trace.stopReasons),
    (row) => `${row.description} ${row.got}`,
  );
  const agents = traces.flatMap(({ agent }) => agent ?? []);
  const report = weigh(byRule, policy, {
    agent: agents.every(({ name }) => name === agents[0]?.name) ? (agents[0] ?? null) : null,
    interrupted: traces.some(({ scenario }) => scenario.status === "interrupted"),
    scenarios: traces.map((trace) => trace.scenario),
    cancelBudgetMs: traces[0]?.header?.budgets?.cancelBudgetMs ?? DEFAULT_CANCEL_BUDGET_MS,
    cancellations,
    cancelMap: traces.find(({ cancelMap }) => cancelMap)?.cancelMap,
    stopReasons: [...stopReasons.values()]
      .flatMap((rows) => rows.slice(0, 1))
      .sort((a, b) => endingRank(a.modelEnding) - endingRank(b.modelEnding)),
  });
  for (const finding of report.findings.filter(({ rule }) => rule.startsWith("cancel/"))) {
    const trials = cancellations.filter(({ moment }) => moment === finding.subject).length;
    if (trials >= finding.count) finding.trials = trials;
  }

  const doubts = doubtsAbout(traces, policy.strict);
  report.conclusive = doubts.length === 0;
  report.verdict = verdictOf(report, policy.strict);
  report.notices = doubts.filter(({ isMinor }) => !isMinor || report.verdict !== "fail").map(({ text }) => text);
  return report;
}

export function verdictOf({ findings, conclusive }: Report, strict: boolean | undefined): Verdict {
  if (findings.some((finding) => failsRun(finding, strict))) return "fail";
  return conclusive ? "pass" : "inconclusive";
}

/** Makes a report of what the rules found. */
export function weigh(byRule: RuleFindings[], policy: Policy, facts: Partial<Report> = {}): Report {
  const report: Report = {
    version: 1,
    verdict: "pass",
    protocolVersion: 1,
    agent: null,
    interrupted: false,
    conclusive: true,
    notices: [],
    findings: byRule
      .flatMap(({ findings }) => findings)
      .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)),
    rules: byRule.map((found) => resultOf(found, policy)),
    scenarios: [],
    cancelBudgetMs: DEFAULT_CANCEL_BUDGET_MS,
    cancellations: [],
    stopReasons: [],
    staleBaseline: [],
    ...facts,
  };
  applyBaseline(report, policy.baseline ?? []);
  report.verdict = verdictOf(report, policy.strict);
  return report;
}

function resultOf(
  { rule, findings, passed, notExercised, notApplicable, reportedUnder }: RuleFindings,
  policy: Policy,
): RuleResult {
  const { id, unexercised = "its situation never arose" } = rule as Rule;
  if (policy.rules?.[id] === "off") return { id, outcome: "not-applicable", reason: "turned off in the config" };
  if (findings.some(({ severity }) => severity !== "note")) return { id, outcome: "failed" };
  if (reportedUnder.length > 0)
    return { id, outcome: "not-exercised", reason: `what it saw is reported under ${listed(reportedUnder)}` };
  if (passed || (findings.length > 0 && !notExercised)) return { id, outcome: "passed" };
  if (notApplicable) return { id, outcome: "not-applicable", reason: notApplicable };
  return { id, outcome: "not-exercised", reason: notExercised ?? unexercised };
}

function endingRank(ending: string): number {
  return ["refusal", "max-tokens", "text"].indexOf(ending) * -1;
}
