import { REDACTED } from "../../trace/events.js";
import type { BaselineEntry, Finding, Report } from "../results.js";
import type { RuleInfo } from "./rule.js";

type Keyed = Pick<BaselineEntry, "rule" | "subject" | "protocolVersion">;

/** The subject under which a rule's findings past its limit are counted. It names no fault, so none is known by it. */
export const OVERFLOW = "(more)";

/** An entry names its version only if that is not 1. */
const versionIn = ({ protocolVersion = 1 }: Keyed) => protocolVersion;

export const sameFinding = (a: Keyed, b: Keyed): boolean =>
  a.rule === b.rule && a.subject === b.subject && versionIn(a) === versionIn(b);

function matches(entry: BaselineEntry, found: Keyed): boolean {
  const { rule, subject } = found;
  if (entry.rule !== rule || versionIn(entry) !== versionIn(found) || subject === OVERFLOW) return false;
  // An entry is written from a report, where a secret in its subject has been removed.
  const [before = "", ...rest] = entry.subject.split(REDACTED);
  return rest.length === 0 ? subject === before : subject.startsWith(before) && subject.endsWith(rest.at(-1) ?? "");
}

/** The entry by which a fault seen in this scenario is known. */
export function entryFor(
  baseline: BaselineEntry[] | undefined,
  found: Keyed,
  scenario: string,
): BaselineEntry | undefined {
  return baseline?.find((entry) => matches(entry, found) && (!entry.scope || entry.scenario === scenario));
}

/** The entries that would make a finding known. */
export function entriesToAdd(finding: Finding, baseline: BaselineEntry[], rules: readonly RuleInfo[]): BaselineEntry[] {
  const { rule, subject, scenarios, explains = [] } = finding;
  if (finding.known || finding.severity === "note" || subject === OVERFLOW) return [];
  const isScoped = rules.some(({ id, isKnownByScenario }) => isKnownByScenario && [rule, ...explains].includes(id));
  const keyed = {
    rule,
    subject,
    ...(versionIn(finding) !== 1 && { protocolVersion: finding.protocolVersion }),
  };
  if (!isScoped) return [{ ...keyed, scenario: scenarios[0] }];
  return scenarios
    .filter((scenario) => !entryFor(baseline, finding, scenario))
    .map((scenario) => ({ ...keyed, scenario, scope: "scenario" }));
}

/** Marks the findings that the baseline knows, and lists the entries that this run shows to be gone. */
export function applyBaseline(report: Report, baseline: BaselineEntry[]): void {
  for (const finding of report.findings) {
    const entries = finding.scenarios.map((scenario) => entryFor(baseline, finding, scenario));
    if (entries.every(Boolean))
      Object.assign(finding, { known: true, reason: entries.find((entry) => entry?.reason)?.reason });
  }
  const occurs = (entry: BaselineEntry): boolean =>
    report.findings.some((finding) => finding.scenarios.some((scenario) => entryFor([entry], finding, scenario)));
  report.staleBaseline = baseline.filter((entry) => !occurs(entry) && wasChecked(entry, report));
}

/** Whether the run would have shown the entry's finding if it were still there. */
export function wasChecked(entry: BaselineEntry, { rules, scenarios, protocols, interrupted }: Report): boolean {
  const version = versionIn(entry);
  const result = rules.find(({ id }) => id === entry.rule);
  const outcome = result?.byVersion?.[version] ?? result?.outcome;
  const scenarioRan =
    !entry.scenario ||
    scenarios.some((one) => one.id === entry.scenario && one.status === "ran" && one.protocolVersion === version);
  return (
    !interrupted &&
    protocols.some((judged) => judged.version === version) &&
    scenarioRan &&
    (outcome === "passed" || outcome === "failed")
  );
}
