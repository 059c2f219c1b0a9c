import type { JSX } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { countOf, Query } from "../text.js";
import type { Item } from "./items.js";

/** A browser lays out this many rows in no time. The search covers the others too. */
const PAGE = 300;
/** Each keystroke draws the page anew, with a mark on every hit. */
const PAGE_OF_HITS = 100;

interface PagesProps {
  items: Item[];
  /** The index of the item that must be in sight, or -1. */
  start: number;
  children(item: Item): JSX.Element;
}

export function Pages({ items, start, children: draw }: PagesProps): JSX.Element {
  const size = useContext(Query) ? PAGE_OF_HITS : PAGE;
  const list = useRef<HTMLOListElement>(null);
  const [wanted, setWanted] = useState<{ from: number; count: number; focus?: number }>({
    from: start < size * 0.8 ? 0 : start - size / 2,
    count: size,
  });
  // Folding a turn can leave fewer items than the page begins at.
  const from = wanted.from < items.length ? wanted.from : Math.max(0, items.length - wanted.count);
  const to = Math.min(items.length, from + wanted.count);
  useLayoutEffect(() => {
    if (wanted.focus !== undefined) list.current?.children[wanted.focus - from]?.querySelector("button")?.focus();
  }, [wanted]);
  const [earlier, last] = [Math.max(0, from - size), Math.max(0, items.length - size)];
  const button = (label: string, next: typeof wanted): JSX.Element => (
    <button type="button" onClick={() => setWanted(next)}>
      {label}
    </button>
  );
  return (
    <>
      {from > 0 && (
        <p class="more">
          {countOf(from, "earlier row")}{" "}
          {button("Show earlier rows", { from: earlier, count: to - earlier, focus: from - 1 })}{" "}
          {button("Go to the start", { from: 0, count: size, focus: 0 })}
        </p>
      )}
      <ol class="rows" ref={list}>
        {items.slice(from, to).map(draw)}
      </ol>
      {to < items.length && (
        <p class="more">
          {countOf(items.length - to, "later row")}{" "}
          {button("Show later rows", { from, count: to - from + size, focus: to })}{" "}
          {button("Go to the end", { from: last, count: size, focus: items.length - 1 })}
        </p>
      )}
    </>
  );
}
