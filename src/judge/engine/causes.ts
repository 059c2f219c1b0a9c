// Which findings one change mends, and which of those changes matters most.
import { groupBy } from "../../support/lists.js";
import type { Cause, Finding } from "../results.js";
import { RANKS, SEVERITIES } from "./severity.js";

const placeOfRank = ({ rank }: Pick<Finding, "rank">): number => RANKS.indexOf(rank);
const placeOfSeverity = ({ severity }: Pick<Finding, "severity">): number => SEVERITIES.indexOf(severity);
const doubtOf = ({ rerunNeeds, count, trials = count }: Finding): number =>
  (rerunNeeds ? 2 : 0) + Number(count < trials);

/** Compares by each measure in turn. Less comes first. */
function byLeast<Item>(...measures: ((item: Item) => number)[]): (a: Item, b: Item) => number {
  return (a, b) => measures.reduce((order, measure) => order || measure(a) - measure(b), 0);
}

/** A known fault never takes in a new one, and each version of the protocol has code of its own. */
const keyIn = ({ known = false, protocolVersion }: Finding, ...parts: unknown[]): string =>
  JSON.stringify([known, protocolVersion, ...parts]);

/** Without better evidence, what one rule mends in one way is one fault. In a file, each line is its own. */
const ownKey = (finding: Finding): string =>
  finding.origin === undefined
    ? keyIn(finding, finding.rule, finding.fix, finding.location?.line, finding.diff)
    : keyIn(finding, finding.origin);

/** For each finding that is only a consequence, the one that it follows from. */
function leadersIn(findings: Finding[]): Map<Finding, Finding> {
  const among = (candidates: Finding[]): ((finding: Finding) => Finding | undefined) => {
    const byOrigin = groupBy(candidates, (one) => keyIn(one, one.origin));
    const byRule = groupBy(candidates, (one) => keyIn(one, one.rule));
    return (finding) =>
      (finding.followsFrom ?? [])
        .filter((name) => name !== finding.origin)
        .flatMap((name) => [
          ...(byOrigin.get(keyIn(finding, name)) ?? []),
          ...(byRule.get(keyIn(finding, name)) ?? []).filter(({ scenarios }) =>
            scenarios.includes(finding.scenarios[0] ?? ""),
          ),
        ])
        .find(({ severity }) => severity !== "note" || finding.severity === "note");
  };
  const anyLeaderOf = among(findings);
  // A consequence is no evidence of a cause of its own.
  const leaderOf = among(findings.filter((finding) => !anyLeaderOf(finding)));
  return new Map(findings.flatMap((finding) => [leaderOf(finding) ?? []].flat().map((leader) => [finding, leader])));
}

/** New before known, notes last, and otherwise the most harmful first. */
export function causesOf(findings: Finding[]): Cause[] {
  const leaders = leadersIn(findings);
  const places = new Map(findings.map((finding, place) => [finding, place]));
  const isNote = ({ severity }: Pick<Finding, "severity">): number => Number(severity === "note");
  const causes = [...groupBy(findings, (finding) => ownKey(leaders.get(finding) ?? finding)).values()].map((group) => {
    const first = (...measures: ((finding: Finding) => number)[]): Finding =>
      group.toSorted(byLeast(...measures))[0] as Finding;
    group.sort(byLeast((finding) => Number(leaders.has(finding)), placeOfSeverity, placeOfRank, doubtOf));
    const [{ fix, known }, { harm, rank }] = [first(), first(isNote, placeOfRank)];
    const { severity } = first(placeOfSeverity);
    return { severity, rank, harm, fix, known, findings: group.map((finding) => places.get(finding) as number) };
  });
  return causes.sort(
    byLeast<Cause>(
      ({ known }) => Number(known === true),
      isNote,
      placeOfRank,
      placeOfSeverity,
      (cause) => -cause.findings.length,
    ),
  );
}

/** What the faults of one subject have in common as to their cause. One that came about otherwise may have another. */
export function sharedTies(faults: Finding[]): Pick<Finding, "origin" | "followsFrom"> {
  const isShared = (name: string): boolean =>
    faults.every(({ origin, followsFrom }) => origin === name || followsFrom?.includes(name));
  const followsFrom = [...new Set(faults.flatMap((fault) => fault.followsFrom ?? []))].filter(isShared);
  const origin = [...new Set(faults.flatMap((fault) => fault.origin ?? []))].find(isShared);
  return { origin, followsFrom: followsFrom.length > 0 ? followsFrom : undefined };
}
