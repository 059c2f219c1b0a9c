import type { Row, ShownFinding } from "./data.js";

/** The findings that cite each event. */
export type Citations = Map<number, ShownFinding[]>;

export function citedIn(findings: ShownFinding[], conversation: number): Citations {
  const citations: Citations = new Map();
  for (const finding of findings.filter(({ conversations }) => conversations[0] === conversation))
    for (const { event } of finding.evidence) citations.set(event, [...(citations.get(event) ?? []), finding]);
  return citations;
}

export function findingsOn({ events }: Row, citations: Citations): ShownFinding[] {
  return citations.size === 0 ? [] : [...new Set(events.flatMap(({ event }) => citations.get(event) ?? []))];
}
