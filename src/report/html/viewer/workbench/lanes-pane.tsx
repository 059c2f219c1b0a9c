// The conversation's rows as they come, or a stretch of them that the reader has gone to.
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Citations } from "../citations.js";
import { type Shown, ShownConversation } from "../conversation/context.js";
import { itemsOf } from "../conversation/items.js";
import { RowView } from "../conversation/row.js";
import { TurnHeadingView } from "../conversation/turn-heading.js";
import type { Row } from "../data.js";
import { countOf } from "../text.js";
import { Following } from "./controls.js";
import { type OpenedRow, ROWS_AT_ONCE, type RowPage } from "./data.js";
import { type Live, useServer } from "./live.js";

const LANES = ["client", "agent", "model", "machine"];
const ROWS_IN_SIGHT = 16;
const OPEN_ROW = "open-row";

interface LanesProps {
  live: Live;
  citations: Citations;
  /** A new object each time that the reader asks for an event. */
  wanted: { event: number } | undefined;
  isHidden: boolean;
}

/** A row that has not changed is the same object, and is not drawn again. */
function SteadyRow(props: Parameters<typeof RowView>[0]): JSX.Element {
  return useMemo(() => <RowView {...props} />, [props.row, props.resumes, props.shownEvent]);
}

export function LanesPane({
  live: { rows: latest, lanes, span, talk, isFlooded },
  citations,
  wanted,
  isHidden,
}: LanesProps): JSX.Element | null {
  const server = useServer();
  const [page, setPage] = useState<RowPage>();
  const [opened, setOpened] = useState<OpenedRow & { index: number; event: number; isArrival?: boolean }>();
  const [folded, setFolded] = useState(new Set<number>());
  const open = async (index: number, event: number, isArrival?: boolean): Promise<void> => {
    const whole = await server.get<OpenedRow>(`row/${index}`);
    setOpened(whole && { ...whole, index, event, isArrival });
  };
  const show = (index: number, event: number | undefined): void => {
    if (event === undefined) setOpened(undefined);
    else if (opened?.index === index) setOpened({ ...opened, event, isArrival: false });
    else void open(index, event);
  };
  const goTo = async (path: string): Promise<RowPage | undefined> => {
    const next = await server.get<RowPage>(path);
    setPage(next && next.from < span.from ? next : undefined);
    return next;
  };
  useEffect(() => {
    if (!wanted) return;
    setFolded(new Set());
    void goTo(`around/${wanted.event}`).then((next) =>
      next?.found === undefined ? undefined : open(next.found, wanted.event, true),
    );
  }, [wanted]);
  useLayoutEffect(() => {
    const card = opened?.isArrival ? document.getElementById(OPEN_ROW) : undefined;
    card?.focus({ preventScroll: true });
    card?.scrollIntoView({ block: "start" });
  }, [opened]);

  useLayoutEffect(() => setPage(undefined), [talk.prompts]);

  const { messages = [], toolLists = [] } = opened ?? {};
  const shown = useMemo(
    (): Shown => ({
      conversation: 0,
      citations,
      backLinks: new Map(),
      transcript: { ...lanes, rows: [], chats: [], messages, toolLists },
    }),
    [citations, lanes, opened],
  );
  if (isHidden) return null;

  const from = page?.from ?? Math.max(span.from, isFlooded && !opened ? span.count - ROWS_IN_SIGHT : 0);
  const own = page?.rows ?? Array.from({ length: span.count - from }, (_, offset) => latest.get(from + offset) as Row);
  const rows = own.map((row, offset) => (opened?.index === from + offset ? opened.row : row));
  const indexes = new Map(rows.map((row, offset) => [row, from + offset]));
  const later = span.count - from - rows.length;
  const toggle = (turn: number): void => {
    const next = new Set(folded);
    if (!next.delete(turn)) next.add(turn);
    setFolded(next);
  };
  return (
    <ShownConversation.Provider value={shown}>
      <div class="lane-names" aria-hidden="true">
        {LANES.map((lane) => (
          <span key={lane} class={lane}>
            {lane}
          </span>
        ))}
      </div>
      <Following key={page === undefined} label="Lanes" follows={!page} round={talk.prompts}>
        {from > 0 && (
          <p class="more">
            {countOf(from, "earlier row")}{" "}
            <button type="button" onClick={() => goTo(`rows/${Math.max(0, from - ROWS_AT_ONCE)}`)}>
              Show earlier rows
            </button>
          </p>
        )}
        <ol class="rows">
          {itemsOf(rows, citations, folded).map(({ row, heading, resumes }) => {
            if (!row)
              return (
                <TurnHeadingView
                  key={`turn ${heading.turn}`}
                  heading={heading}
                  isFolded={folded.has(heading.turn)}
                  onToggle={() => toggle(heading.turn)}
                />
              );
            const index = indexes.get(row) ?? 0;
            const isOpen = opened?.index === index;
            return (
              <SteadyRow
                key={index}
                {...{ row, resumes }}
                id={isOpen ? OPEN_ROW : undefined}
                shownEvent={isOpen ? opened.event : undefined}
                onShow={(event) => show(index, event)}
              />
            );
          })}
        </ol>
        {page && (
          <p class="more">
            {countOf(later, "later row")}{" "}
            <button type="button" onClick={() => goTo(`rows/${from + ROWS_AT_ONCE}`)}>
              Show later rows
            </button>{" "}
            <button type="button" onClick={() => setPage(undefined)}>
              Follow the latest
            </button>
          </p>
        )}
      </Following>
    </ShownConversation.Provider>
  );
}
