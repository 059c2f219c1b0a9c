// What the search and the filters let through.
import { stringsIn } from "../../../support/json.js";
import { type Citations, findingsOn } from "./citations.js";
import type { EventRows, KeptEvent, Row, Sent, ShownFinding } from "./data.js";
import { factsOfMessage } from "./outline-words.js";
import type { Filters } from "./route.js";

/** Finds the text as it was typed, in either case. */
export const patternOf = (text: string | undefined, flags = ""): RegExp | undefined =>
  text ? new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), `i${flags}`) : undefined;

const fitsRule = (finding: ShownFinding, { severity, rule }: Filters): boolean =>
  (!severity || finding.severity === severity) && (!rule || finding.rule === rule);

export function findingsMatching(findings: ShownFinding[], filters: Filters): ShownFinding[] {
  const pattern = patternOf(filters.q);
  const textsOf = ({ rule, subject, where, message, fix, evidence, stderr, diff }: ShownFinding): string[] =>
    stringsIn([rule, subject, where, message, fix, evidence.map(({ text }) => text), stderr, diff]);
  return findings.filter(
    (finding) => fitsRule(finding, filters) && (!pattern || textsOf(finding).some((text) => pattern.test(text))),
  );
}

export function rowsMatching(transcript: EventRows, citations: Citations, filters: Filters): Row[] {
  const { q, severity, rule, session, kind } = filters;
  const holdsText = searching(transcript, patternOf(q));
  return transcript.rows.filter(
    (row) =>
      row.events.length > 0 &&
      (!kind || row.kind === kind) &&
      (!session || transcript.sessions[row.session ?? -1]?.id === session) &&
      (!(severity || rule) || findingsOn(row, citations).some((finding) => fitsRule(finding, filters))) &&
      holdsText(row),
  );
}

function searching({ messages, toolLists }: EventRows, pattern: RegExp | undefined): (row: Row) => boolean {
  if (!pattern) return () => true;
  const isIn = (value: unknown): boolean => stringsIn(value).some((text) => pattern.test(text));
  const [inMessage, inTools] = [
    messages.map((message) => isIn([message, factsOfMessage(message)])),
    toolLists.map(isIn),
  ];
  const isSent = (sent: Sent): boolean =>
    inTools[sent.toolList] ||
    sent.messages.some(([start, count]) => inMessage.slice(start, start + count).includes(true));
  const isInEvent = ({ raw, sent }: KeptEvent): boolean => pattern.test(raw) || (sent !== undefined && isSent(sent));
  return ({ title, detail, text, events }) => isIn([title, detail, text]) || events.some(isInEvent);
}
