import type { Registry } from "../protocol/registry.js";
import type { Report } from "./results.js";
import type { Fault, RuleInfo } from "./rule.js";
import { RuleRecord } from "./rule-record.js";
import { type Policy, weigh } from "./verdict.js";

export type RegistryFault = Fault & { line: number };

export interface RegistryRule extends RuleInfo {
  /** Returns the faults, or nothing if the file gave the rule nothing to judge. */
  check(registry: Registry): RegistryFault[] | undefined;
}

export function defineRegistryRule(rule: RegistryRule): RegistryRule {
  return rule;
}

export function judgeRegistry(registry: Registry, rules: readonly RegistryRule[], policy: Policy): Report {
  const records = rules.map((rule) => {
    const record = new RuleRecord(rule);
    const faults = rule.check(registry);
    record.passed = faults !== undefined;
    record.notExercised = registry.syntaxError ? "the file could not be parsed" : "no entry gave it anything to judge";
    for (const fault of faults ?? []) {
      record.report(fault, "registry", () => undefined);
      const finding = record.findings.get(fault.subject);
      if (finding) finding.location ??= { file: registry.path, line: fault.line };
    }
    return record;
  });
  return weigh(records, policy, {
    scenarios: [{ id: "registry", durationMs: 0, status: "ran", prompts: 0, stderrBytes: 0 }],
  });
}
