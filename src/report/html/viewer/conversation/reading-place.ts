import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Row } from "../data.js";
import { firstInSight, isInSight, topOf } from "../screen.js";
import type { Item } from "./items.js";

/** The items that are drawn. */
export interface Span {
  from: number;
  count: number;
}

/** An item, and how far down the window it stood. */
interface Mark {
  item: Item;
  top?: number;
}

export interface ReadingPlace extends Span {
  list: RefObject<HTMLOListElement | null>;
  /** Notes the item that the reader is using. */
  touch(event: Event): void;
  /** Comes before the items change, and gives the row that will stay in place. `found` does if the reader has used no other. */
  hold(found?: Row): Row | undefined;
  /** Draws other items, and takes the focus to one. */
  turnTo(span: Span, focus: number): void;
}

const isSame = (a: Item, b: Item): boolean => (a.row ? a.row === b.row : a.heading.turn === b.heading?.turn);
const eventOf = ({ row, heading }: Item): number => (row ? (row.events[0]?.event ?? 0) : heading.event);

/** Of an item that is gone, the one that followed it. */
function indexOf(items: Item[], item: Item): number {
  const same = items.findIndex((other) => isSame(item, other));
  const next = same >= 0 ? same : items.findIndex((other) => eventOf(other) >= eventOf(item));
  return next >= 0 ? next : items.length - 1;
}

/** Draws `size` items, and keeps the reader's row where it is on the screen while they are filtered and folded. */
export function useReadingPlace(items: Item[], size: number, first: Row | undefined): ReadingPlace {
  const list = useRef<HTMLOListElement>(null);
  const [, redraw] = useState(0);
  const place = useRef<{
    items?: Item[];
    size?: number;
    span: Span;
    mark?: Mark;
    touched?: Item;
    /** Where the window was left, by which it is known that the reader has scrolled since. */
    scrolled?: number;
    /** The index of the item that is to get the focus. */
    focus?: number;
    hadFocus?: boolean;
  }>({ span: { from: 0, count: 0 }, mark: first && { item: { row: first, resumes: false } } }).current;

  const marked = place.items !== items && place.mark ? indexOf(items, place.mark.item) : 0;
  if (place.items !== items) {
    const { from, count } = place.span;
    if (size !== place.size || marked < from || marked >= from + count)
      place.span = { from: marked < size * 0.8 ? 0 : marked - size / 2, count: size };
    Object.assign(place, { items, size });
  }
  const elementAt = (index: number): Element | undefined => list.current?.children[index - place.span.from];
  const itemIn = (element: Element | null | undefined): Item | undefined =>
    items[place.span.from + [...(list.current?.children ?? [])].indexOf(element as Element)];
  /** A gap has no button. */
  const focusAt = (index: number, options?: FocusOptions): void => {
    const near = [index, index + 1, index - 1].map((at) => elementAt(at)?.querySelector("button"));
    near.find(Boolean)?.focus(options);
  };

  useLayoutEffect(() => {
    const [element, top] = [elementAt(marked), place.mark?.top];
    if (element && top !== undefined && (marked > 0 || scrollY > 0)) scrollBy(0, topOf(element) - top);
    if (place.hadFocus && document.activeElement === document.body) focusAt(marked, { preventScroll: true });
    if (top !== undefined) place.scrolled = scrollY;
  }, [items]);
  useLayoutEffect(() => {
    if (place.focus !== undefined) focusAt(place.focus);
    place.focus = undefined;
  }, [place.span]);

  return {
    ...place.span,
    list,
    touch({ target }) {
      const element = (target as Element).closest(".rows > li");
      if (element) place.touched = itemIn(element);
    },
    hold(found) {
      const { touched, mark, scrolled } = place;
      const wanted = touched ?? (found && { row: found, resumes: false });
      const chosen = wanted && elementAt(items.findIndex((item) => isSame(wanted, item)));
      const hasMoved = !mark || scrolled !== scrollY;
      const element = chosen && isInSight(chosen) ? chosen : hasMoved && firstInSight(list.current?.children ?? []);
      const item = element && itemIn(element);
      if (element && item) place.mark = { item, top: topOf(element) };
      Object.assign(place, { touched: undefined, hadFocus: list.current?.contains(document.activeElement) });
      return place.mark?.item.row;
    },
    turnTo(span, focus) {
      Object.assign(place, { span, focus });
      redraw((count) => count + 1);
    },
  };
}
