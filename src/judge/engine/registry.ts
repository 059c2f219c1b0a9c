import type { Registry } from "../../protocol/registry.js";
import type { Report } from "../results.js";
import { weigh } from "../verdict.js";
import { staleEntries } from "./baseline-changes.js";
import { explainFindings } from "./explain.js";
import type { Policy } from "./policy.js";
import type { RuleInfo, Violation } from "./rule.js";
import { RuleRecord } from "./rule-record.js";

export type RegistryFault = Violation & { line: number };

export interface RegistryRule extends RuleInfo {
  /** Returns the faults, or nothing if the file gave the rule nothing to judge. */
  check(registry: Registry): RegistryFault[] | undefined;
}

export function defineRegistryRule(rule: RegistryRule): RegistryRule {
  return rule;
}

export function judgeRegistry(registry: Registry, rules: readonly RegistryRule[], policy: Policy): Report {
  const records = rules.map((rule) => {
    const record = new RuleRecord(rule, "registry", policy.baseline);
    const faults = rule.check(registry);
    record.passed = faults !== undefined;
    if (!faults)
      record.notExercised = registry.syntaxError
        ? "the file could not be parsed"
        : "no entry gave it anything to judge";
    for (const fault of faults ?? []) record.report(fault, () => undefined);
    for (const { finding } of record.occurrences) {
      const line = faults?.find(({ subject }) => subject.slice(0, 200) === finding.subject)?.line;
      if (line !== undefined) finding.location = { file: registry.path, line };
    }
    return record;
  });
  // A rule returns all its faults at once.
  const byRule = explainFindings(records, policy).map((found) => ({
    ...found,
    rule: { ...found.rule, reportsEveryFault: true },
  }));
  const scenario = {
    id: "registry",
    protocolVersion: 1,
    durationMs: 0,
    status: "ran",
    prompts: 0,
    stderrBytes: 0,
  } as const;
  const report = weigh(byRule, policy, { scenarios: [scenario] });
  const witness = { scenario, byRule, versions: [1 as const], hasFailure: false, cutShort: false };
  return { ...report, staleBaseline: staleEntries(report, [witness], policy) };
}
