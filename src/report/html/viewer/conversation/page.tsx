import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Views } from "../chat/views.js";
import type { EventRows, Overview, Place, Row } from "../data.js";
import { rowsMatching } from "../matching.js";
import { type Filters, hashOf, idOf, isFiltered, type Route } from "../route.js";
import { countOf, figure } from "../text.js";
import { Toolbar } from "../toolbar.js";
import { cutsIn } from "../unsearched.js";
import { ShownConversation, shownOf } from "./context.js";
import { ConversationHeader } from "./header.js";
import { foldedAtFirst, itemsOf, rowWith } from "./items.js";
import { Pages } from "./pages.js";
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
  const foldedFor = (chosen: Filters): Set<number> =>
    isFiltered(chosen) ? new Set() : foldedAtFirst(transcript, citations, arrival.row);
  const [folded, setFolded] = useState(() => foldedFor(filters));
  /** The event that each open row shows. */
  const [opened, setOpened] = useState(() => new Map(arrival.row && [[arrival.row, place.event as number]]));

  const matching = useMemo(
    () => isFiltered(filters) && new Set(rowsMatching(transcript, citations, filters)),
    [filters],
  );
  const items = useMemo(() => {
    const rows = matching ? transcript.rows.filter((row) => matching.has(row) || row === arrival.row) : transcript.rows;
    return itemsOf(rows, citations, folded);
  }, [matching, folded]);

  const filter = (next: Filters): void => {
    setArrival({ event: undefined, row: undefined });
    setFolded(foldedFor(next));
    amend({ id: idOf({ conversation }), filters: next });
  };
  const show = (row: Row, event: number | undefined): void => {
    const next = new Map(opened);
    if (event === undefined) next.delete(row);
    else next.set(row, event);
    setOpened(next);
    amend({ id: idOf({ conversation, event }), filters });
  };
  const toggle = (turn: number): void => {
    const next = new Set(folded);
    if (!next.delete(turn)) next.add(turn);
    setFolded(next);
  };

  const findings = overview.findings.filter(({ conversations }) => conversations.includes(conversation));
  const { leftOut, turns, sessions, rows } = transcript;
  return (
    <ShownConversation.Provider value={shown}>
      <ConversationHeader overview={overview} findings={findings} />
      <main>
        <div class="pinned">
          <div class="bar">
            <nav aria-label="Place">
              <a href="#verdict">Overview</a> › <b>{overview.conversations[conversation]?.name}</b>
            </nav>
            <Views place={place} transcript={transcript} />
            <Toolbar filters={filters} onChange={filter} findings={findings} sessions={sessions} />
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
            <button type="button" onClick={() => setFolded(new Set(folded.size > 0 ? [] : turns.keys()))}>
              {folded.size > 0 ? "Unfold all turns" : "Fold all turns"}
            </button>
          )}
        </div>
        <Pages
          key={hashOf({ id: "", filters })}
          items={items}
          start={items.findIndex(({ row }) => row && row === arrival.row)}
        >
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
