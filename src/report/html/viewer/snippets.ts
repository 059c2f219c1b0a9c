import { characterAround } from "../../../support/text.js";
import type { Row, ShownFinding } from "./data.js";
import { remarksOn } from "./matching.js";
import { readingWith } from "./pattern.js";

export const TEXT_WHILE_CLOSED = 600;
const MOST_LINES = 8;
const BEFORE_HIT = 40;

/** Where a part that begins at `start` ends. */
function endOf(text: string, start: number, length: number): number {
  const { end } = characterAround(text, start + length);
  return start + text.slice(start, end).split("\n", MOST_LINES).join("\n").length;
}

/** Whether a closed row shows only a part of it. */
export const isLong = (text: string): boolean => endOf(text, 0, TEXT_WHILE_CLOSED) < text.trimEnd().length;

/** A few lines, and about `length` characters, of a text: its start, or else the part with the first hit. */
export function snippetOf(text: string, length: number, pattern: RegExp | undefined): string {
  const hit = pattern ? text.search(pattern) : -1;
  const isAtStart = hit < Math.min(length - BEFORE_HIT, endOf(text, 0, length));
  const lead = Math.max(hit - BEFORE_HIT, text.lastIndexOf("\n", hit - 1) + 1);
  const { start } = characterAround(text, isAtStart ? 0 : lead);
  const end = endOf(text, start, length);
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.trimEnd().length ? "…" : ""}`;
}

/** Why a search found a row whose own words do not show it. `findings` are those that cite it. */
export function hiddenHitIn(row: Row, findings: ShownFinding[], pattern: RegExp | undefined): string | undefined {
  const { title, detail = "", text = "", events } = row;
  if (!pattern || pattern.test(`${title} ${detail}`) || pattern.test(text)) return undefined;
  if (findings.some(({ rule }) => pattern.test(rule))) return undefined;
  for (const hidden of [...events.map(({ raw }) => raw), ...remarksOn(row, findings)]) {
    const reading = readingWith(pattern, hidden);
    if (reading !== undefined) return snippetOf(reading, 120, pattern);
  }
  return events[0]?.sent && "Found in what was sent to the model.";
}
