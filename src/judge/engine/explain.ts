import { groupBy } from "../../support/lists.js";
import type { BaselineEntry, Finding, ReasonKind } from "../results.js";
import { covers, entriesAbout, standsFor } from "./baseline.js";
import type { Policy } from "./policy.js";
import type { RuleInfo } from "./rule.js";
import type { Occurrence, RuleRecord } from "./rule-record.js";
import type { Severity } from "./severity.js";
import { isGraver } from "./severity.js";
import { mergeBySubject } from "./subjects.js";

/** What stands of one rule once the user's policy is applied and findings have explained each other. */
export interface RuleFindings {
  rule: RuleInfo;
  findings: Finding[];
  /** In one trace, the first of the faults that those were merged from. */
  occurrences?: Finding[];
  passed: boolean;
  /** In one trace, the situations that it saw go right. */
  passedIn?: string[];
  notExercised?: string;
  notApplicable?: string;
  /** Its situation may have arisen in a part of a trace that was not judged. */
  mayHaveMissed?: boolean;
  /** What the whole run, or the one trace, lacked for it. */
  lack?: ReasonKind;
  /** The rules under which an error or a warning of this one is reported. */
  reportedUnder: string[];
}

const OCCURRENCES_KEPT = 200;

interface Seen extends Occurrence {
  rule: RuleInfo;
  /** Its severity before the user's config changed it. */
  own: Severity;
  /** The baseline's entries that cover it. */
  entries: BaselineEntry[];
}

function entriesFor({ finding, isChance }: Occurrence, override: Severity | undefined, { baseline }: Policy) {
  // A fault does not become another by being weighed otherwise in the config.
  const severity = override && isGraver(finding.severity, override) ? override : finding.severity;
  return entriesAbout(baseline, finding, finding.scenarios[0] ?? "").filter(
    (entry) => isChance || covers(entry, { ...finding.seen?.[0], severity }),
  );
}

/** A known finding would hide a new fault, if it stood for one that it was not seen with. */
const mayStandFor = ({ entries, isChance }: Seen, { rule }: Seen): boolean =>
  entries.length === 0 || isChance === true || entries.some((entry) => standsFor(entry, rule.id));

function finished({ finding, entries }: Seen): Finding {
  const { seen, severity, explains } = finding;
  return {
    ...finding,
    ...(seen && { seen: seen.map((sighting) => ({ ...sighting, severity, explains })) }),
    ...(entries.length > 0 && { known: true, reason: entries.find(({ reason }) => reason)?.reason }),
  };
}

/**
 * The one place where a finding is hidden: when a rule that explains it is switched on, and did fire on the same cause.
 * The explainer keeps the graver severity. What the events in `superseded` caused is left out.
 */
export function explainFindings(records: RuleRecord[], policy: Policy, superseded = new Set<number>()): RuleFindings[] {
  const seen = records.flatMap(({ rule, occurrences }): Seen[] => {
    const override = policy.rules?.[rule.id];
    if (override === "off") return [];
    return occurrences
      .filter(({ causes }) => !causes.some((cause) => superseded.has(cause)))
      .map((occurrence) => ({
        ...occurrence,
        rule,
        own: occurrence.finding.severity,
        finding: { ...occurrence.finding, severity: override ?? occurrence.finding.severity },
        entries: entriesFor(occurrence, override, policy),
      }));
  });
  const explainers = groupBy(
    seen
      .filter(({ rule }) => rule.explains)
      .flatMap((explainer) => explainer.causes.map((cause) => ({ cause, explainer }))),
    ({ cause }) => cause,
  );
  const explainerOf = ({ rule, causes, own, entries }: Seen): Seen | undefined => {
    // A known finding stays in sight, or its baseline entry would lose its meaning.
    if (entries.length > 0) return undefined;
    return causes
      .flatMap((cause) => explainers.get(cause) ?? [])
      .find(
        ({ explainer }) => explainer.rule.explains?.includes(rule.id) && (explainer.own !== "note" || own === "note"),
      )?.explainer;
  };

  const hiddenUnder = new Map<Seen, Seen>();
  for (const hidden of seen) {
    const chain = [hidden];
    for (let next = explainerOf(hidden); next && !chain.includes(next); next = explainerOf(next)) chain.push(next);
    const shown = chain.at(-1) as Seen;
    if (shown !== hidden && !explainerOf(shown) && mayStandFor(shown, hidden)) hiddenUnder.set(hidden, shown);
  }
  for (const [{ finding: hidden }, { finding: shown }] of hiddenUnder) {
    if (isGraver(hidden.severity, shown.severity)) shown.severity = hidden.severity;
    shown.explains = [...(shown.explains ?? []), hidden.rule];
  }

  const byRule = groupBy(seen, ({ rule }) => rule);
  return records.map(({ rule, passed, passedIn, notExercised, notApplicable }) => {
    const own = byRule.get(rule) ?? [];
    const shown = own.filter((occurrence) => !hiddenUnder.has(occurrence)).map(finished);
    const under = own
      .filter(({ finding }) => finding.severity !== "note")
      .flatMap((occurrence) => hiddenUnder.get(occurrence)?.rule.id ?? []);
    return {
      rule,
      findings: mergeBySubject(shown, policy.baseline),
      occurrences: shown.slice(0, OCCURRENCES_KEPT),
      passed,
      passedIn: [...passedIn],
      notExercised,
      notApplicable,
      reportedUnder: [...new Set(under)],
    };
  });
}
