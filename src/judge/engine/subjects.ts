import { LIMITS } from "../../support/limits.js";
import { groupBy } from "../../support/lists.js";
import { clip } from "../../support/text.js";
import type { BaselineEntry, Finding } from "../results.js";
import { entryFor, OVERFLOW } from "./baseline.js";
import { SEVERITIES } from "./severity.js";

/** Bounds how many subjects one rule has. Those that the baseline knows are not counted, so that it can grow. */
export class SubjectLimit {
  private readonly admitted = new Set<string>();
  private readonly known: Set<string>;

  constructor(rule: string, baseline: BaselineEntry[] = []) {
    this.known = new Set(baseline.filter((entry) => entry.rule === rule).map(({ subject }) => subject));
  }

  keyFor(subject: string): string {
    if (subject === OVERFLOW || this.known.has(subject) || this.admitted.has(subject)) return subject;
    if (this.admitted.size >= LIMITS.findingsPerRule) return OVERFLOW;
    this.admitted.add(clip(subject, subject.length));
    return subject;
  }

  /** The finding itself, or its place among those that are only counted. */
  admit(finding: Finding): Finding {
    if (this.keyFor(finding.subject) === finding.subject) return finding;
    const message = `More kinds of this fault than the limit of ${LIMITS.findingsPerRule} kept for a rule. One of them: ${finding.message}`;
    return { ...finding, subject: OVERFLOW, message };
  }
}

/** Gives one finding for each subject of a rule, shown by the instance that matters most and is easiest to see again. */
export function mergeBySubject(findings: Finding[], baseline: BaselineEntry[] | undefined): Finding[] {
  const limit = new SubjectLimit(findings[0]?.rule ?? "", baseline);
  const rank = (finding: Finding): number =>
    (entryFor(baseline, finding, finding.scenarios[0] ?? "") ? 10 : 0) +
    SEVERITIES.indexOf(finding.severity) * 2 +
    (finding.rerunNeeds ? 1 : 0);
  const groups = groupBy(
    findings.map((finding) => limit.admit(finding)),
    ({ subject, protocolVersion }) => `${protocolVersion} ${subject}`,
  );
  return [...groups.values()].map((group) => {
    const shown = group.reduce((best, next) => (rank(next) < rank(best) ? next : best));
    const explains = [...new Set(group.flatMap((finding) => finding.explains ?? []))];
    return {
      ...shown,
      scenarios: [...new Set([shown, ...group].flatMap(({ scenarios }) => scenarios))],
      count: group.reduce((sum, { count }) => sum + count, 0),
      trials: trialsBehind(group),
      explains: explains.length > 0 ? explains : undefined,
    };
  });
}

/** The findings of one scenario each know all its trials. Nothing if some of the faults were seen in no trial. */
function trialsBehind(findings: Finding[]): number | undefined {
  let sum = 0;
  for (const own of groupBy(findings, ({ scenarios }) => scenarios[0]).values()) {
    const trials = own.reduce((most, { trials = 0 }) => Math.max(most, trials), 0);
    if (own.reduce((left, { count }) => left - count, trials) < 0) return undefined;
    sum += trials;
  }
  return sum;
}
