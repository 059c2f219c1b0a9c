import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Views } from "../chat/views.js";
import type { EventRows, Overview, Place, Row } from "../data.js";
import { OverviewLink } from "../links.js";
import { rowsMatching } from "../matching.js";
import { type Filters, idOf, isFiltered, type Route } from "../route.js";
import { countOf, figure } from "../text.js";
import { Toolbar } from "../toolbar.js";
import { cutsIn } from "../unsearched.js";
import { ShownConversation, shownOf } from "./context.js";
import { ConversationHeader } from "./header.js";
import { foldedAtFirst, itemsOf, rowWith } from "./items.js";
import { PAGE, PAGE_OF_HITS, Pages } from "./pages.js";
import { useReadingPlace } from "./reading-place.js";
import { RowView } from "./row.js";
import { TurnHeadingView } from "./turn-heading.js";

interface ConversationProps {
  overview: Overview;
  transcript: EventRows;
  place: Place;
  filters: Filters;
  amend(route: Route): void;
}

/** Is made anew at each visit, and then opens at the place in the URL. */
export function ConversationPage({ overview, transcript, place, filters, amend }: ConversationProps): JSX.Element {
  const { conversation } = place;
  const shown = useMemo(() => shownOf(overview, transcript, conversation), []);
  const { citations } = shown;
  const cuts = useMemo(() => cutsIn([transcript]), []);
  const [arrival, setArrival] = useState(() => ({ event: place.event, row: rowWith(transcript, place.event) }));
  /** A search looks into folded turns, and leaves them as they were. */
  const [folds, setFolds] = useState(() => ({
    plain: foldedAtFirst(transcript, citations, arrival.row),
    filtered: new Set<number>(),
  }));
  const view = isFiltered(filters) ? "filtered" : "plain";
  const folded = folds[view];
  /** The event that each open row shows. The URL names the last. */
  const [opened, setOpened] = useState(() => new Map(arrival.row && [[arrival.row, place.event as number]]));

  const matching = useMemo(
    () => isFiltered(filters) && new Set(rowsMatching(transcript, citations, filters)),
    [filters],
  );
  const items = useMemo(() => {
    const rows = matching ? transcript.rows.filter((row) => matching.has(row) || row === arrival.row) : transcript.rows;
    return itemsOf(rows, citations, folded);
  }, [matching, folded]);
  const size = filters.q ? PAGE_OF_HITS : PAGE;
  const reading = useReadingPlace(items, size, arrival.row);

  const idWith = (open: typeof opened): string => idOf({ conversation, event: [...open.values()].at(-1) });
  const filter = (next: Filters): void => {
    const isWidened = !isFiltered(next) || (next.q ?? "").length < (filters.q ?? "").length;
    const [found] = isWidened && matching && matching.size === 1 ? matching : [];
    const kept = reading.hold(found);
    const plain = new Set(folds.plain);
    if (!isFiltered(next)) plain.delete(kept?.turn ?? -1);
    setArrival({ event: undefined, row: undefined });
    setFolds({ plain, filtered: new Set() });
    amend({ id: idWith(opened), filters: next });
  };
  const show = (row: Row, event: number | undefined): void => {
    const next = new Map(opened);
    next.delete(row);
    if (event !== undefined) next.set(row, event);
    setOpened(next);
    amend({ id: idWith(next), filters });
  };
  const fold = (turns: Iterable<number>): void => {
    reading.hold();
    setFolds({ ...folds, [view]: new Set(turns) });
  };
  const toggle = (turn: number): void =>
    fold(folded.has(turn) ? [...folded].filter((other) => other !== turn) : [...folded, turn]);

  const findings = overview.findings.filter(({ conversations }) => conversations.includes(conversation));
  const { leftOut, turns, sessions, rows } = transcript;
  return (
    <ShownConversation.Provider value={shown}>
      <ConversationHeader overview={overview} findings={findings} />
      <main>
        <div class="pinned">
          <div class="bar">
            <nav aria-label="Place">
              <OverviewLink id="verdict">Overview</OverviewLink> › <b>{overview.conversations[conversation]?.name}</b>
            </nav>
            <Views place={place} transcript={transcript} />
            <Toolbar
              filters={filters}
              onChange={filter}
              findings={findings}
              sessions={sessions}
              found={matching ? matching.size : undefined}
            />
          </div>
          <div class="lane-names" aria-hidden="true">
            {["client", "agent", "model", "machine"].map((lane) => (
              <span key={lane} class={lane}>
                {lane}
              </span>
            ))}
          </div>
        </div>
        <div class="status">
          <p class="dim" role="status">
            {matching
              ? `${figure(matching.size)} of ${countOf(rows.length, "row")} match.`
              : `${countOf(rows.length, "row")}.`}
            {leftOut &&
              ` ${countOf(leftOut.events, "event")} left out ${leftOut.why}, and not searched; --trace-dir keeps them all.`}
            {filters.q && cuts}
            {arrival.event !== undefined && !arrival.row && ` Event ${arrival.event} is not in this file.`}
          </p>
          {turns.length > 0 && (
            <button type="button" onClick={() => fold(folded.size > 0 ? [] : turns.keys())}>
              {folded.size > 0 ? "Unfold all turns" : "Fold all turns"}
            </button>
          )}
        </div>
        <Pages items={items} size={size} place={reading}>
          {({ row, heading, resumes }) =>
            row ? (
              <RowView
                key={row}
                row={row}
                resumes={resumes}
                id={row === arrival.row ? idOf({ conversation, event: arrival.event }) : undefined}
                shownEvent={opened.get(row)}
                onShow={(event) => show(row, event)}
              />
            ) : (
              <TurnHeadingView
                key={heading.turn}
                heading={heading}
                isFolded={folded.has(heading.turn)}
                onToggle={() => toggle(heading.turn)}
              />
            )
          }
        </Pages>
      </main>
    </ShownConversation.Provider>
  );
}
