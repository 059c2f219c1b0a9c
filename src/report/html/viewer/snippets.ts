import { characterAround } from "../../../support/text.js";
import type { Row } from "./data.js";

export const TEXT_WHILE_CLOSED = 600;
const BEFORE_HIT = 40;

/** About `length` characters of a text: its start, or else the part with the first hit. */
export function snippetOf(text: string, length: number, pattern: RegExp | undefined): string {
  const hit = pattern ? text.search(pattern) : 0;
  const { start } = characterAround(text, hit < length - BEFORE_HIT ? 0 : hit - BEFORE_HIT);
  const { end } = characterAround(text, start + length);
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}

/** Why a search found a row whose own words do not show it. */
export function hiddenHitIn(
  { title, detail = "", text = "", events }: Row,
  pattern: RegExp | undefined,
): string | undefined {
  if (!pattern || [title, detail, text].some((words) => pattern.test(words))) return undefined;
  const raw = events.find((event) => pattern.test(event.raw))?.raw;
  return raw ? snippetOf(raw, 120, pattern) : events[0]?.sent && "Found in what was sent to the model.";
}
