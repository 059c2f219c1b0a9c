import { LIMITS } from "../../support/limits.js";
import { groupBy } from "../../support/lists.js";
import { clip } from "../../support/text.js";
import type { BaselineEntry, Finding, Sighting } from "../results.js";
import { entriesOn, OVERFLOW, sightingsOf } from "./baseline.js";
import { sharedTies } from "./causes.js";
import { isGraver, SEVERITIES } from "./severity.js";

/** Bounds how many subjects one rule has. Those that the baseline knows are not counted, so that it can grow. */
export class SubjectLimit {
  private readonly admitted = new Set<string>();

  constructor(
    private readonly rule: string,
    private readonly baseline: BaselineEntry[] | undefined,
  ) {}

  keyFor(subject: string): string {
    if (subject === OVERFLOW || this.admitted.has(subject)) return subject;
    if (entriesOn(this.baseline, this.rule, subject).some((entry) => entry.subject === subject)) return subject;
    if (this.admitted.size >= LIMITS.findingsPerRule) return OVERFLOW;
    this.admitted.add(clip(subject, subject.length));
    return subject;
  }

  /** The finding itself, or its place among those that are only counted. */
  admit(finding: Finding): Finding {
    if (this.keyFor(finding.subject) === finding.subject) return finding;
    const message = `More kinds of this fault than the limit of ${LIMITS.findingsPerRule} kept for a rule. One of them: ${finding.message}`;
    return { ...finding, subject: OVERFLOW, message, seen: undefined, known: undefined };
  }
}

/** Gives one finding for each subject of a rule, shown by the instance that matters most and is easiest to see again. */
export function mergeBySubject(findings: Finding[], baseline: BaselineEntry[] | undefined): Finding[] {
  const limit = new SubjectLimit(findings[0]?.rule ?? "", baseline);
  const rank = ({ known, severity, rerun, rerunNeeds }: Finding): number =>
    (known ? 10 : 0) + SEVERITIES.indexOf(severity) * 2 + (rerunNeeds ? 1 : 0) + (rerun ? 0 : 0.25);
  const groups = groupBy(
    findings.map((finding) => limit.admit(finding)),
    ({ subject, protocolVersion, variant }) => `${protocolVersion} ${variant} ${subject}`,
  );
  return [...groups.values()].map((group) => {
    const ties = sharedTies(group);
    // The fix of one with another origin would not mend the rest.
    const placeOf = (finding: Finding): number => rank(finding) + (finding.origin === ties.origin ? 0 : 1.5);
    const shown = group.reduce((best, next) => (placeOf(next) < placeOf(best) ? next : best));
    const reason = shown.known ? group.find((finding) => finding.reason)?.reason : undefined;
    return {
      ...shown,
      ...ties,
      ...joined([shown, ...group]),
      count: group.reduce((sum, { count }) => sum + count, 0),
      trials: trialsBehind(group),
      ...(group.some(({ seen }) => seen) && { seen: mergeSightings(group.flatMap(sightingsOf)) }),
      ...(reason !== undefined && { reason }),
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

function joined(parts: Pick<Sighting, "scenarios" | "explains">[]): Pick<Sighting, "scenarios" | "explains"> {
  const explains = [...new Set(parts.flatMap((part) => part.explains ?? []))];
  return {
    scenarios: [...new Set(parts.flatMap(({ scenarios }) => scenarios))],
    explains: explains.length > 0 ? explains : undefined,
  };
}

const mergeSightings = (sightings: Sighting[]): Sighting[] =>
  [...groupBy(sightings, ({ situation, symptom }) => `${situation}\n${symptom}`).values()].map((alike) => ({
    ...alike.reduce((gravest, next) => (isGraver(next.severity, gravest.severity) ? next : gravest)),
    ...joined(alike),
  }));
