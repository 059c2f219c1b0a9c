import type { ComponentChildren, JSX } from "preact";
import { useCallback, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Citations } from "../citations.js";
import { countOf } from "../text.js";
import { indexWith } from "./cited.js";
import type { Chat, ChatItem } from "./data.js";
import { ItemView } from "./item-view.js";

export interface ChatViewProps {
  chat: Chat;
  citations: Citations;
  /** Leads from an item to the row of one of its events. */
  onLocate(event: number): void;
  /** The item that it went into is marked, and scrolled to. */
  currentEvent?: number;
  /** How many items are drawn at first, and how many more at a time. */
  page?: number;
  /** Draws live controls for a permission or a form that is still open. */
  renderAsk?(item: ChatItem): ComponentChildren;
}

/** The items that are drawn. Without `from` they are the latest, and without `to` they go on to the end. */
interface Stretch {
  from?: number;
  to?: number;
  focus?: number;
}

const stretchOf = (item: ChatItem | undefined): string => `${item?.isReplay ? "history" : ""}${item?.by ?? ""}`;

/** The arrows go from an item to the next. */
function onKeyDown(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.altKey || !target.matches(".chat-item, .chat-locate")) return;
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(".chat-locate")];
  const next = buttons[buttons.findIndex((button) => button.parentElement === target.closest(".chat-item")) + step];
  if (next) event.preventDefault();
  next?.focus();
}

/** A session as the user of its client would see it. */
export function ChatView(props: ChatViewProps): JSX.Element {
  return <Items key={`${props.chat.process} ${props.chat.session}`} {...props} />;
}

function Items({ chat, citations, onLocate, currentEvent, renderAsk, page = 100 }: ChatViewProps): JSX.Element {
  const { items, client } = chat;
  const root = useRef<HTMLElement>(null);
  const latest = useRef(onLocate);
  latest.current = onLocate;
  const locate = useCallback((event: number) => latest.current(event), []);
  const elementOf = (index: number) => root.current?.querySelector<HTMLElement>(`[data-index="${index}"]`);

  /** A terminal is drawn in its tool call. */
  const placeOf = (index: number): number => items[index]?.shownIn ?? index;

  const current = placeOf(useMemo(() => indexWith(chat, currentEvent), [currentEvent, items.length]));
  const around = useMemo((): Stretch => {
    const isEarly = current >= 0 && current < items.length - page;
    return isEarly ? { from: Math.max(0, current - page / 2), to: current + page / 2 } : {};
  }, [current]);
  const [asked, ask] = useState<Stretch & { after: Stretch }>();
  const wanted = asked?.after === around ? asked : around;
  const { from = Math.max(0, items.length - page), to = items.length } = wanted;
  useLayoutEffect(() => void elementOf(current)?.scrollIntoView({ block: "nearest" }), [current]);
  useLayoutEffect(() => elementOf(placeOf(asked?.focus ?? -1))?.focus(), [asked]);

  const drawn: JSX.Element[] = [];
  let before = "";
  for (const [index, item] of items.entries()) {
    const isInSight = from <= index && index < to;
    // The agent waits for an open question, wherever the reader is.
    if (item.shownIn !== undefined || !(isInSight || (item.isOpen && renderAsk))) continue;
    const stretch = stretchOf(item);
    drawn.push(
      <ItemView
        key={index}
        isCurrent={index === current}
        beginsStretch={stretch !== "" && stretch !== before}
        controls={item.isOpen ? renderAsk?.(item) : undefined}
        terminals={item.terminals?.flatMap((place) => items[place ?? -1] ?? []) ?? []}
        {...{ item, index, client, citations, locate }}
      />,
    );
    before = stretch;
  }
  const button = (label: string, next: Stretch): JSX.Element => (
    <button type="button" onClick={() => ask({ ...next, after: around })}>
      {label}
    </button>
  );
  const later = to + page < items.length ? to + page : undefined;
  return (
    <section class="chat" aria-label="Chat" ref={root} onKeyDown={onKeyDown}>
      {from > 0 && (
        <p class="chat-more">
          {countOf(from, "earlier item")}{" "}
          {button("Show earlier items", { from: Math.max(0, from - page), to: wanted.to, focus: from - 1 })}{" "}
          {button("Go to the start", { from: 0, to: page, focus: 0 })}
        </p>
      )}
      {drawn}
      {to < items.length && (
        <p class="chat-more">
          {countOf(items.length - to, "later item")} {button("Show later items", { from, to: later, focus: to })}{" "}
          {button("Go to the end", { focus: items.length - 1 })}
        </p>
      )}
    </section>
  );
}
