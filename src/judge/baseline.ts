import type { BaselineEntry, Report } from "./results.js";

type Keyed = Pick<BaselineEntry, "rule" | "subject">;

export const sameFinding = (a: Keyed, b: Keyed): boolean => a.rule === b.rule && a.subject === b.subject;

/** Marks the findings that the baseline knows, and lists the entries that this run shows to be gone. */
export function applyBaseline(report: Report, baseline: BaselineEntry[]): void {
  for (const entry of baseline) {
    const finding = report.findings.find((candidate) => sameFinding(candidate, entry));
    if (finding) Object.assign(finding, { known: true, reason: entry.reason });
    else if (wasChecked(entry, report)) report.staleBaseline.push(entry);
  }
}

/** Whether the run would have shown the entry's finding if it were still there. */
export function wasChecked(entry: BaselineEntry, { rules, scenarios, interrupted }: Report): boolean {
  const outcome = rules.find(({ id }) => id === entry.rule)?.outcome;
  const scenarioRan = !entry.scenario || scenarios.some(({ id, status }) => id === entry.scenario && status === "ran");
  return !interrupted && scenarioRan && (outcome === "passed" || outcome === "failed");
}
