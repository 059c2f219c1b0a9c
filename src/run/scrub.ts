import type { Report } from "../judge/results.js";
import type { Redactor } from "../trace/redaction/redact.js";

/** Rules judge what the agent really said, so their words are cleared of secrets only once the verdict stands. */
export function scrubReport(report: Report, redactor: Redactor): Report {
  const scrub = <Item extends object>(item: Item, ...keys: (keyof Item)[]): void => {
    for (const key of keys) {
      const value = item[key];
      if (typeof value === "string") Object.assign(item, { [key]: redactor.text(value) });
      else if (Array.isArray(value)) Object.assign(item, { [key]: value.map((text) => redactor.text(text)) });
    }
  };
  scrub(report, "notices");
  if (report.agent) scrub(report.agent, "name", "version");
  for (const finding of report.findings)
    scrub(finding, "subject", "message", "fix", "stderr", "fields", "harm", "origin", "followsFrom");
  for (const cause of report.causes) scrub(cause, "harm", "fix");
  for (const sighting of report.findings.flatMap(({ seen = [] }) => seen)) scrub(sighting, "situation", "symptom");
  // An excerpt was made before what came later showed it to hold a secret.
  for (const excerpt of report.findings.flatMap(({ evidence }) => evidence)) scrub(excerpt, "text");
  for (const outcome of [...report.rules, ...report.scenarios]) scrub(outcome, "reason");
  for (const row of [...report.cancellations, ...(report.cancelMap?.points ?? [])]) scrub(row, "stopReason");
  for (const row of report.stopReasons) scrub(row, "got");
  return report;
}
