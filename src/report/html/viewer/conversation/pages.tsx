import type { JSX } from "preact";
import { countOf } from "../text.js";
import type { Item } from "./items.js";
import type { ReadingPlace, Span } from "./reading-place.js";

/** A browser lays out this many rows in no time. The search covers the others too. */
export const PAGE = 300;
/** Each keystroke draws the page anew, with a mark on every hit. */
export const PAGE_OF_HITS = 100;

interface PagesProps {
  items: Item[];
  size: number;
  place: ReadingPlace;
  children(item: Item): JSX.Element;
}

export function Pages({ items, size, place, children: draw }: PagesProps): JSX.Element {
  const { from, count, list, touch, turnTo } = place;
  const to = Math.min(items.length, from + count);
  const [earlier, last] = [Math.max(0, from - size), Math.max(0, items.length - size)];
  const button = (label: string, span: Span, focus: number): JSX.Element => (
    <button type="button" onClick={() => turnTo(span, focus)}>
      {label}
    </button>
  );
  return (
    <>
      {from > 0 && (
        <p class="more">
          {countOf(from, "earlier row")} {button("Show earlier rows", { from: earlier, count: to - earlier }, from - 1)}{" "}
          {button("Go to the start", { from: 0, count: size }, 0)}
        </p>
      )}
      <ol class="rows" ref={list} onFocusIn={touch} onClickCapture={touch}>
        {items.slice(from, to).map(draw)}
      </ol>
      {to < items.length && (
        <p class="more">
          {countOf(items.length - to, "later row")} {button("Show later rows", { from, count: to - from + size }, to)}{" "}
          {button("Go to the end", { from: last, count: size }, items.length - 1)}
        </p>
      )}
    </>
  );
}
