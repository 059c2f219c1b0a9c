import { SEVERITIES } from "../judge/engine/severity.js";
import type { Finding } from "../judge/results.js";
import { groupBy } from "../support/lists.js";

/** Findings that one change mends. The first is shown in full. */
export type Cause = [Finding, ...Finding[]];

/** Each of a user's scenarios is a test of its own, though all have one fix. */
const keyOf = ({ known, severity, rule, fix, scenarios, protocolVersion }: Finding): string =>
  JSON.stringify([known, severity, rule, fix, protocolVersion, rule.startsWith("expect/") && scenarios[0]]);

const rankOf = ([{ known, severity }]: Cause): number => (known ? SEVERITIES.length : 0) + SEVERITIES.indexOf(severity);

/** New before known, and then the gravest first. Within a cause, the finding that is surest to recur leads. */
export function causesOf(findings: Finding[]): Cause[] {
  const doubtOf = ({ rerunNeeds, count, trials = count }: Finding): number =>
    (rerunNeeds ? 2 : 0) + Number(count < trials);
  return [...groupBy(findings, keyOf).values()]
    .map((group) => group.toSorted((a, b) => doubtOf(a) - doubtOf(b)) as Cause)
    .sort((a, b) => rankOf(a) - rankOf(b));
}
