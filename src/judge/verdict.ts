import { STAGES, type Stage } from "../trace/events.js";
import { applyBaseline } from "./baseline.js";
import { DEFAULT_CANCEL_BUDGET_MS } from "./measurements.js";
import type { BaselineEntry, Finding, Report, RuleResult } from "./results.js";
import type { Rule, Severity } from "./rule.js";
import { RuleRecord, SEVERITIES } from "./rule-record.js";
import type { TraceResult } from "./trace-judge.js";

/** How the user wants findings weighed. */
export interface Policy {
  strict?: boolean;
  rules?: Record<string, Severity | "off">;
  baseline?: BaselineEntry[];
}

const MODEL_UNUSED =
  "The agent never asked the scripted model for a turn, so the model's rules were not exercised. Point its base URL at the " +
  "server: OPENAI_BASE_URL, ANTHROPIC_BASE_URL and GOOGLE_GEMINI_BASE_URL are set for it; for any other setting, put " +
  '{modelUrl} in --env, in the command or in a "home" file of the config.';

const STAGE_NAMES: Record<Stage, string> = {
  initialize: "initialize",
  session: "session/new",
  turn: "a whole prompt turn",
};

export const stageRank = (stage: Stage | undefined): number => (stage ? STAGES.indexOf(stage) : -1);

/** Merges the judged traces of one run into its report. */
export function reportOf(traces: TraceResult[], rules: readonly Rule[], policy: Policy): Report {
  const scripted = traces.some(({ header }) => header?.scriptedModel);
  const usedModel = traces.some((trace) => trace.usedModel);
  const records = rules.map((rule, index) => {
    const merged = new RuleRecord(rule);
    for (const trace of traces) merged.absorb(trace.records[index] as RuleRecord);
    if (rule.needsModel && !usedModel) {
      merged.notExercised = scripted ? "the agent never called the scripted model" : "needs --scripted-model";
    }
    merged.notExercised ??= rule.unexercised;
    return merged;
  });
  const cancellations = traces.flatMap((trace) => trace.cancellations);
  const stopReasons = new Map(
    traces
      .flatMap((trace) => trace.stopReasons)
      .reverse()
      .map((row) => [`${row.modelEnding} ${row.got}`, row]),
  );
  const doubts = doubtsAbout(traces);
  const agents = traces.flatMap(({ agent }) => agent ?? []);
  const report = weigh(records, policy, {
    agent: agents.every(({ name }) => name === agents[0]?.name) ? (agents[0] ?? null) : null,
    interrupted: traces.some(({ scenario }) => scenario.status === "interrupted"),
    scenarios: traces.map((trace) => trace.scenario),
    cancelBudgetMs: traces[0]?.header?.budgets?.cancelBudgetMs ?? DEFAULT_CANCEL_BUDGET_MS,
    cancellations,
    stopReasons: [...stopReasons.values()].sort((a, b) => endingRank(a.modelEnding) - endingRank(b.modelEnding)),
  });
  for (const finding of report.findings.filter(({ rule }) => rule.startsWith("cancel/"))) {
    const trials = cancellations.filter(({ moment }) => moment === finding.subject).length;
    if (trials >= finding.count) finding.trials = trials;
  }

  const cancelWanted = traces.some(({ header }) => !header?.scenario || header.scenario.startsWith("cancel/"));
  if (policy.strict && cancelWanted && cancellations.every(({ outcome }) => outcome === "raced")) {
    doubts.push(
      'Cancellation was never exercised, which --strict asks for. Use --scripted-model, or set "prompts.long" to a prompt that gives a long turn.',
    );
  }
  report.conclusive = doubts.length === 0;
  if (report.verdict === "pass" && !report.conclusive) report.verdict = "inconclusive";
  // Beside an error, the mere fact that the run got no further adds nothing.
  report.notices = report.verdict === "fail" ? doubts.filter((doubt) => !doubt.startsWith(NOT_SEEN)) : doubts;
  if (scripted && !usedModel && traces.some(({ scenario }) => scenario.prompts > 0)) report.notices.push(MODEL_UNUSED);
  return report;
}

/** Applies the policy to what the rules found. The verdict is `pass` or `fail`. */
export function weigh(records: RuleRecord[], policy: Policy, facts: Partial<Report> = {}): Report {
  const findings: Finding[] = [];
  const rules = records.map((record): RuleResult => {
    const { id } = record.rule;
    const override = policy.rules?.[id];
    if (override === "off") return { id, outcome: "not-applicable", reason: "turned off in the config" };
    const own = [...record.findings.values()].map((finding) => ({
      ...finding,
      severity: override ?? finding.severity,
    }));
    findings.push(...own);
    if (own.some(({ severity }) => severity !== "note")) return { id, outcome: "failed" };
    if (record.passed || own.length > 0) return { id, outcome: "passed" };
    if (record.notApplicable) return { id, outcome: "not-applicable", reason: record.notApplicable };
    return { id, outcome: "not-exercised", reason: record.notExercised ?? "its situation never arose" };
  });
  findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const report: Report = {
    version: 1,
    verdict: "pass",
    protocolVersion: 1,
    agent: null,
    interrupted: false,
    conclusive: true,
    notices: [],
    findings,
    rules,
    scenarios: [],
    cancelBudgetMs: DEFAULT_CANCEL_BUDGET_MS,
    cancellations: [],
    stopReasons: [],
    staleBaseline: [],
    ...facts,
  };
  applyBaseline(report, policy.baseline ?? []);
  if (findings.some((finding) => failsRun(finding, policy.strict))) report.verdict = "fail";
  return report;
}

export function failsRun({ known, severity }: Finding, strict = false): boolean {
  return !known && (severity === "error" || (strict && severity === "warning"));
}

function endingRank(ending: string): number {
  return ["refusal", "max-tokens", "text"].indexOf(ending) * -1;
}

const NOT_SEEN = "Not seen to work:";

/** The reasons why the run cannot be called a pass, whatever was found. */
function doubtsAbout(traces: TraceResult[]): string[] {
  const doubts = [...new Set(traces.flatMap((trace) => trace.unjudged ?? []))];
  if (traces.some(({ scenario }) => scenario.status === "interrupted")) {
    return [...doubts, "The run was interrupted, so this report is incomplete."];
  }
  const applicable = traces.filter(({ scenario }) => scenario.status !== "not-applicable");
  const wanted = Math.max(0, ...applicable.map(({ header }) => stageRank(header?.needs ?? "turn")));
  const reached = Math.max(-1, ...traces.map((trace) => stageRank(trace.reached)));
  if (reached < wanted && doubts.length === 0) {
    const skipReason = traces.find(({ scenario }) => scenario.reason)?.scenario.reason;
    const notSeen = `${NOT_SEEN} ${STAGE_NAMES[STAGES[reached + 1] ?? "turn"]}${skipReason ? ` (${skipReason})` : ""}.`;
    doubts.push(traces.find((trace) => trace.obstacle)?.obstacle ?? notSeen);
  }
  return doubts;
}
