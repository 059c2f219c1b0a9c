import type { InVersion, Report } from "../judge/results.js";
import { inert } from "../support/text.js";

/** The report as users get it, in which a row names its version only if that is not 1. */
export function published(report: Report): Report {
  const rowsOf = <Row extends InVersion>(rows: Row[]): Row[] =>
    rows.map(({ protocolVersion, ...row }) => (protocolVersion === 1 ? row : { ...row, protocolVersion }) as Row);
  const { scenarios, cancellations, stopReasons, exploration } = report;
  return {
    ...report,
    scenarios: rowsOf(scenarios),
    cancellations: rowsOf(cancellations),
    stopReasons: rowsOf(stopReasons),
    ...(exploration && { exploration: { ...exploration, found: rowsOf(exploration.found) } }),
  };
}

export function renderJson(report: Report): string {
  // The escapes that `inert` writes are JSON's own, so the value is unchanged and the text is safe in a log.
  return `${JSON.stringify(published(report), null, 2).split("\n").map(inert).join("\n")}\n`;
}
