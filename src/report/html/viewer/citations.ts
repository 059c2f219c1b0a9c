import { groupBy } from "../../../support/lists.js";
import type { Row, ShownFinding } from "./data.js";

/** The findings that cite each event. */
export type Citations = Map<number, ShownFinding[]>;

/** A finding as it was seen each time in one conversation, with the words and the evidence of that time. */
export function seenIn(finding: ShownFinding, conversation: number): ShownFinding[] {
  const others = finding.sightings
    .filter((sighting) => sighting.conversation === conversation)
    .map((sighting) => ({ ...finding, ...sighting, fields: sighting.fields, conversations: [conversation] }));
  return finding.conversations[0] === conversation ? [finding, ...others] : others;
}

/** Each finding once, as it first comes. */
export const distinct = (findings: ShownFinding[]): ShownFinding[] =>
  [...groupBy(findings, ({ id }) => id).values()].flatMap((same) => same.slice(0, 1));

export function citedIn(findings: ShownFinding[], conversation: number): Citations {
  const citations: Citations = new Map();
  for (const finding of findings.flatMap((one) => seenIn(one, conversation)))
    for (const { event } of finding.evidence)
      citations.set(event, distinct([...(citations.get(event) ?? []), finding]));
  return citations;
}

export function findingsOn({ events }: Row, citations: Citations): ShownFinding[] {
  return citations.size === 0 ? [] : distinct(events.flatMap(({ event }) => citations.get(event) ?? []));
}
