// Puts a comparison into the traces' results, as the findings of the rule that stands for it.
import { lineFor } from "../../support/text.js";
import type { Policy } from "../engine/policy.js";
import type { Rule } from "../engine/rule.js";
import { USUAL_RANKS } from "../engine/severity.js";
import type { TraceResult } from "../engine/trace-result.js";
import type { Finding } from "../results.js";
import { reportedIn } from "../verdict.js";
import { blocksOfChanges, type ChangeBlock } from "./blocks.js";
import { type Comparison, isIn } from "./compare.js";
import type { Path } from "./tree.js";

/** What a finding says of the file. */
export interface Accepted {
  file: string;
  lineOf(path: Path): number;
  /** The flags that name it, if the config does not. */
  naming: string[];
  /** The command that makes the whole run again. */
  repeating: string | undefined;
  /** How to accept a change. */
  accepting: string;
}

const MOST_EVIDENCE = 3;

const NEEDS_ALL = "Only a run of all the snapshot's conversations shows it.";

function rerunOf({ header }: TraceResult, naming: string[]): string | undefined {
  const words = header?.rerun;
  // Our own flags come before the agent's.
  return words && lineFor(header.system, words.toSpliced(words.indexOf("--only"), 0, ...naming));
}

function findingOf(block: ChangeBlock, rule: Rule, policy: Policy, accepted: Accepted): Finding {
  const { subject, message, changes, diff } = block;
  const shown = changes.find(({ trace }) => trace) ?? changes[0];
  const weight = policy.rules?.[rule.id];
  const severity = weight === undefined || weight === "off" ? rule.severity : weight;
  const excerpts = changes
    .filter(({ trace }) => trace === shown.trace)
    .slice(0, MOST_EVIDENCE)
    .flatMap((change) => change.evidence());
  const evidence = new Map(excerpts.map(({ awake, ...excerpt }) => [excerpt.event, excerpt]));
  return {
    rule: rule.id,
    subject,
    protocolVersion: shown.version,
    // Each client has a diff of its own.
    ...(shown.client !== "desktop" && { variant: shown.client }),
    severity,
    harm: rule.harm,
    rank: rule.rank ?? USUAL_RANKS[severity],
    scenarios: [...new Set(changes.flatMap(({ trace }) => trace?.scenario.id ?? []))],
    message,
    count: 1,
    fix: `If that is a mistake, mend the agent. If it is meant, accept it ${accepted.accepting}`,
    diff,
    evidence: [...evidence.values()].slice(0, MOST_EVIDENCE).sort((a, b) => a.event - b.event),
    location: { file: accepted.file, line: accepted.lineOf(changes[0].path) },
    rerun: shown.trace ? rerunOf(shown.trace, accepted.naming) : accepted.repeating,
    rerunNeeds: shown.trace || accepted.repeating ? undefined : NEEDS_ALL,
  };
}

const comparing = (trace: TraceResult | undefined): Rule | undefined =>
  trace?.byRule.map(({ rule }) => rule as Rule).find(({ comparesSnapshot }) => comparesSnapshot);

const withOutcome = (trace: TraceResult, outcome: Partial<TraceResult["byRule"][number]>): TraceResult => ({
  ...trace,
  byRule: trace.byRule.map((found) => ((found.rule as Rule).comparesSnapshot ? { ...found, ...outcome } : found)),
});

export const notCompared = (traces: TraceResult[], reason: string): TraceResult[] =>
  traces.map((trace) => withOutcome(trace, { notExercised: reason }));

/** A finding names its own scenarios, so all go to the first trace that is reported in their part, and keep their order. */
export function withFindings(
  traces: TraceResult[],
  { changes, witnesses }: Comparison,
  policy: Policy,
  accepted: Accepted,
): TraceResult[] {
  const rule = comparing(traces[0]);
  if (!rule || policy.rules?.[rule.id] === "off") return traces;
  const { kept } = reportedIn(traces);
  const found = blocksOfChanges(changes).map((block) => ({
    finding: findingOf(block, rule, policy, accepted),
    home: kept.find((trace) => isIn(block.changes[0], trace)) ?? kept[0],
  }));
  return notCompared(traces, "the run saw none of the snapshot's facts").map((marked, index) =>
    withOutcome(marked, {
      findings: found.filter(({ home }) => home === traces[index]).map(({ finding }) => finding),
      passed: witnesses.has(traces[index] as TraceResult),
    }),
  );
}
