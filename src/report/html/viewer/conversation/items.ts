// Which rows of a conversation are in sight, and where the headings of its turns go.
import { type Citations, findingsOn } from "../citations.js";
import type { EventRows, KeptEvent, Row, ShownFinding } from "../data.js";

/** Up to this many rows, every turn starts unfolded. */
const SHORT_CONVERSATION = 300;

export interface TurnHeading {
  turn: number;
  session: number | undefined;
  rows: number;
  findings: Set<ShownFinding>;
}

export type Item = { row: Row; heading?: undefined } | { heading: TurnHeading; row?: undefined };

/** Rows stay in the order of time, so the turns of two sessions may interleave. */
export function itemsOf(rows: Row[], citations: Citations, folded: Set<number>): Item[] {
  const headings = new Map<number, TurnHeading>();
  const items: Item[] = [];
  for (const row of rows) {
    const { turn, session } = row;
    if (turn !== undefined) {
      const heading = headings.get(turn) ?? { turn, session, rows: 0, findings: new Set() };
      if (heading.rows++ === 0) items.push({ heading });
      for (const finding of findingsOn(row, citations)) heading.findings.add(finding);
      headings.set(turn, heading);
    }
    if (turn === undefined || !folded.has(turn)) items.push({ row });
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
export function firstShownIn({ events }: Row, citations: Citations, pattern: RegExp | undefined): KeptEvent {
  const hit = pattern && events.find(({ raw }) => pattern.test(raw));
  return hit ?? events.find(({ event }) => citations.has(event)) ?? (events[0] as KeptEvent);
}
