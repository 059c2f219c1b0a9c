import type { Excerpt } from "../conversation/types.js";
import { LIMITS } from "../support/limits.js";
import { clip } from "../support/text.js";
import type { Finding } from "./results.js";
import type { Fault, RuleInfo, Severity } from "./rule.js";

export const SEVERITIES: readonly Severity[] = ["error", "warning", "note"];

const OVERFLOW = "(more)";

const graver = (a: Severity, b: Severity): boolean => SEVERITIES.indexOf(a) < SEVERITIES.indexOf(b);

/** What one rule found, with repeats of a subject counted and the number of subjects bounded. */
export class RuleRecord {
  readonly findings = new Map<string, Finding>();
  passed = false;
  notExercised: string | undefined;
  notApplicable: string | undefined;

  constructor(readonly rule: RuleInfo) {}

  report(fault: Fault, scenario: string, here: () => Excerpt | undefined): void {
    const severity = fault.severity ?? this.rule.severity;
    const known = this.findings.get(this.keyFor(fault.subject.slice(0, 200)));
    if (known && !graver(severity, known.severity)) {
      known.count++;
      return;
    }
    const evidence = (fault.evidence ?? [here()]).filter((excerpt) => excerpt !== undefined);
    this.add({
      rule: this.rule.id,
      subject: clip(fault.subject.slice(0, 200), 200),
      severity,
      scenarios: [scenario],
      message: clip(fault.message, 1000),
      count: 1,
      fix: fault.fix ?? this.rule.fix,
      source: this.rule.source,
      evidence: [...new Map(evidence.map((excerpt) => [excerpt.event, excerpt])).values()].sort(
        (a, b) => a.event - b.event,
      ),
      stderr: fault.stderr?.length ? fault.stderr : undefined,
    });
  }

  absorb(other: RuleRecord): void {
    for (const finding of other.findings.values()) this.add({ ...finding });
    this.passed ||= other.passed;
    this.notExercised ??= other.notExercised;
    this.notApplicable ??= other.notApplicable;
  }

  private keyFor(subject: string): string {
    return this.findings.size < LIMITS.findingsPerRule || this.findings.has(subject) ? subject : OVERFLOW;
  }

  private add(finding: Finding): void {
    const subject = this.keyFor(finding.subject);
    const known = this.findings.get(subject);
    if (subject !== finding.subject) {
      const message = `More kinds of this fault than the limit of ${LIMITS.findingsPerRule} kept for a rule. One of them: ${finding.message}`;
      Object.assign(finding, { subject, message });
    }
    if (!known) {
      this.findings.set(subject, finding);
      return;
    }
    const [shown, other] = graver(finding.severity, known.severity) ? [finding, known] : [known, finding];
    const scenarios = [...new Set([...shown.scenarios, ...other.scenarios])];
    this.findings.set(subject, { ...shown, scenarios, count: known.count + finding.count });
  }
}
