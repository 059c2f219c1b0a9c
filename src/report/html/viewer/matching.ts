// What the search and the filters let through.
import { stringsIn } from "../../../support/json.js";
import { type Citations, findingsOn } from "./citations.js";
import type { EventRows, KeptEvent, Overview, Row, Sent, ShownFinding } from "./data.js";
import { factsOfMessage } from "./outline-words.js";
import { patternOf, readingWith } from "./pattern.js";
import type { Filters } from "./route.js";

const fitsRule = (finding: ShownFinding, { severity, rule }: Filters): boolean =>
  (!severity || finding.severity === severity) && (!rule || finding.rule === rule);

const isIn = (pattern: RegExp, value: unknown): boolean =>
  stringsIn(value).some((text) => readingWith(pattern, text) !== undefined);

export function findingsMatching(findings: ShownFinding[], filters: Filters): ShownFinding[] {
  const pattern = patternOf(filters.q);
  const textsOf = (finding: ShownFinding): unknown[] => {
    const { rule, subject, where, message, cause, evidence, stderr, diff, reason, explains, source, rerun } = finding;
    const ofCard = [cause.harm, cause.fix, stderr, diff, reason, explains, source, rerun];
    return [`${rule} [${subject}]`, where, message, evidence.map(({ text }) => text), ofCard];
  };
  return findings.filter((finding) => fitsRule(finding, filters) && (!pattern || isIn(pattern, textsOf(finding))));
}

/** What else on the overview has the text, each by its id there. */
export function entriesMatching(overview: Overview, pattern: RegExp): { id: string; of?: string; text: string }[] {
  const { conversations, measurements, gaps, exploration, clients } = overview;
  const tables = [...measurements.flatMap(({ cancelTable, stopTable }) => [cancelTable, stopTable]), clients ?? []];
  return [
    ...gaps.flatMap(({ title, rows }) =>
      rows.flatMap(({ items, reason }) => items.map(({ id, name }) => ({ id, of: title, text: `${name}: ${reason}` }))),
    ),
    ...tables
      .flat()
      .flatMap(({ title, rows }) =>
        rows.map(({ id, cells }) => ({ id, of: title.split(":")[0], text: cells.join(", ") })),
      ),
    ...(exploration?.found ?? []).map(({ id, title, text }) => ({ id, of: "Exploration", text: `${title} ${text}` })),
    ...conversations.map(({ id, name, status }) => ({ id, of: "Conversations", text: `${name}: ${status}` })),
  ].filter(({ text }) => isIn(pattern, text));
}

/** What an open row says besides its messages: the findings that cite it, and the trace's notes. */
export const remarksOn = (row: Row, findings: ShownFinding[]): string[] => [
  ...findings.flatMap(({ rule, message, fix }) => [rule, message, fix]),
  ...row.events.flatMap(({ notes = [] }) => notes),
];

export function rowsMatching(transcript: EventRows, citations: Citations, filters: Filters): Row[] {
  const { q, severity, rule, session, kind } = filters;
  const holdsText = searching(transcript, citations, patternOf(q));
  return transcript.rows.filter(
    (row) =>
      row.events.length > 0 &&
      (!kind || row.kind === kind) &&
      (!session || transcript.sessions[row.session ?? -1]?.id === session) &&
      (!(severity || rule) || findingsOn(row, citations).some((finding) => fitsRule(finding, filters))) &&
      holdsText(row),
  );
}

function searching(
  { messages, toolLists }: EventRows,
  citations: Citations,
  pattern: RegExp | undefined,
): (row: Row) => boolean {
  if (!pattern) return () => true;
  const [inMessage, inTools] = [
    messages.map((message) => isIn(pattern, [message, factsOfMessage(message)])),
    toolLists.map((tools) => isIn(pattern, tools)),
  ];
  const isSent = (sent: Sent): boolean =>
    inTools[sent.toolList] ||
    sent.messages.some(([start, count]) => inMessage.slice(start, start + count).includes(true));
  const isInEvent = ({ raw, sent }: KeptEvent): boolean =>
    readingWith(pattern, raw) !== undefined || (sent !== undefined && isSent(sent));
  return (row) =>
    pattern.test(`${row.title} ${row.detail ?? ""}`) ||
    pattern.test(row.text ?? "") ||
    row.events.some(isInEvent) ||
    remarksOn(row, findingsOn(row, citations)).some((remark) => pattern.test(remark));
}
