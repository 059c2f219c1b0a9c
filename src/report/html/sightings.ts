// A report has one piece of evidence for a finding. The page also marks the other places where it was seen.
import type { Finding } from "../../judge/results.js";
import type { EventLog } from "./spool.js";
import type { EventRows, Sighting } from "./viewer/data.js";

export type SeenIn = Pick<EventLog, "occurrences" | "redactor">;

const MOST_OF_A_FINDING = 1000;

const keyOf = ({ evidence }: Pick<Finding, "evidence">): string => evidence.map(({ event }) => event).join();

/** `conversations` are those in which the finding was seen, beginning with the one that its evidence is from. */
export function sightingsOf(finding: Finding, conversations: number[], logs: (SeenIn | undefined)[]): Sighting[] {
  const sightings = conversations.flatMap((conversation, index) => {
    const log = logs[conversation];
    if (!log) return [];
    const scrub = (text: string): string => log.redactor.text(text);
    const isSame = ({ rule, subject, protocolVersion, variant }: Finding): boolean =>
      rule === finding.rule &&
      variant === finding.variant &&
      protocolVersion === finding.protocolVersion &&
      scrub(subject) === finding.subject;
    return log.occurrences
      .filter((seen) => isSame(seen) && seen.evidence.length > 0 && (index > 0 || keyOf(seen) !== keyOf(finding)))
      .map(({ severity, message, fix, evidence, fields }) => ({
        conversation,
        severity,
        message: scrub(message),
        fix: scrub(fix),
        evidence,
        fields: fields?.map(scrub),
      }));
  });
  return sightings.slice(0, MOST_OF_A_FINDING);
}

/** Unlike a finding's own evidence, a sighting keeps nothing in the file. This says whether it is there all the same. */
export function isWithin(transcripts: EventRows[]): (sighting: Sighting) => boolean {
  const kept = transcripts.map(({ rows }) => new Set(rows.flatMap(({ events }) => events.map(({ event }) => event))));
  return ({ conversation, evidence }) => evidence.every(({ event }) => kept[conversation]?.has(event));
}
