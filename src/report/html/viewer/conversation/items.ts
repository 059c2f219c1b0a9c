// Which rows of a conversation are in sight, and where the headings of its turns go.
import { type Citations, findingsOn } from "../citations.js";
import type { EventRows, KeptEvent, Row, ShownFinding } from "../data.js";
import { readingWith } from "../pattern.js";

/** Up to this many rows, every turn starts unfolded. */
const SHORT_CONVERSATION = 300;

export interface TurnHeading {
  turn: number;
  session: number | undefined;
  /** Of its first row. */
  event: number;
  rows: number;
  findings: Set<ShownFinding>;
}

/** A row `resumes` where it would otherwise seem to be of the turn above it. */
export type Item =
  { row: Row; resumes: boolean; heading?: undefined } | { heading: TurnHeading; row?: undefined; resumes?: undefined };

/** Rows stay in the order of time, so turns may interleave. */
export function itemsOf(rows: Row[], citations: Citations, folded: Set<number>): Item[] {
  const headings = new Map<number | undefined, TurnHeading>();
  const lastRows = new Map(rows.map(({ turn }, index) => [turn, index]));
  const items: Item[] = [];
  let above: TurnHeading | undefined;
  for (const [index, row] of rows.entries()) {
    const { turn, session } = row;
    if (turn !== undefined && !headings.has(turn)) {
      above = { turn, session, event: row.events[0]?.event ?? 0, rows: 0, findings: new Set() };
      headings.set(turn, above);
      items.push({ heading: above });
    }
    const own = headings.get(turn);
    if (own) {
      own.rows++;
      own.session ??= session;
      for (const finding of findingsOn(row, citations)) own.findings.add(finding);
      if (folded.has(own.turn)) continue;
    }
    // What is of no session, and comes in the middle of a turn, may as well stand there.
    const isAmid = !own && session === undefined && (lastRows.get(above?.turn) ?? 0) > index;
    items.push({ row, resumes: !isAmid && own !== above });
    if (!isAmid) above = own;
  }
  return items;
}

/** In a long conversation, the turns that nothing points at. */
export function foldedAtFirst({ rows, turns }: EventRows, citations: Citations, target: Row | undefined): Set<number> {
  const folded = new Set(rows.length > SHORT_CONVERSATION && turns.length > 1 ? turns.keys() : []);
  for (const row of rows) if (row === target || findingsOn(row, citations).length > 0) folded.delete(row.turn ?? -1);
  return folded;
}

export const rowWith = ({ rows }: EventRows, number: number | undefined): Row | undefined =>
  number === undefined ? undefined : rows.find(({ events }) => events.some(({ event }) => event === number));

/** The chunk at which a row opens: one that was searched for, or that is cited, or else its first. */
export function firstShownIn({ events, text = "" }: Row, citations: Citations, pattern: RegExp | undefined): KeptEvent {
  const at = pattern ? text.search(pattern) : -1;
  let start = text.length;
  const beginsByHit = ({ adds = start }: KeptEvent): boolean => {
    start -= adds;
    return start <= at;
  };
  const hit =
    at < 0
      ? pattern && events.find(({ raw }) => readingWith(pattern, raw) !== undefined)
      : events.findLast(beginsByHit);
  return hit ?? events.find(({ event }) => citations.has(event)) ?? (events[0] as KeptEvent);
}
