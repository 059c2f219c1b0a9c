import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Citations, citedIn, findingsOn } from "../citations.js";
import { firstShownIn } from "../conversation/items.js";
import { nameOfTurn, RuleTags } from "../conversation/turn-heading.js";
import type { EventRows, PageData, Row } from "../data.js";
import { PlaceLink } from "../links.js";
import { entriesMatching, rowsMatching } from "../matching.js";
import { patternOf } from "../pattern.js";
import { type Filters, hashOf } from "../route.js";
import { hiddenHitIn, snippetOf } from "../snippets.js";
import { countOf, Text } from "../text.js";
import { cutsIn } from "../unsearched.js";
import { Section } from "./section.js";

const ROWS_SHOWN = 3;
const ENTRIES_SHOWN = 8;
/** The findings come below, and must stay within reach. */
const CONVERSATIONS_AT_FIRST = 4;
const CONVERSATIONS_WITH_ROWS = 50;

function whenOf({ events, turn = -1 }: Row, transcript: EventRows | undefined): string {
  const own = transcript?.turns[turn];
  return `${Math.round(events[0]?.t ?? 0)} ms${own ? `, ${nameOfTurn(own).toLowerCase()}` : ""}`;
}

/** The rows of every conversation that the search and the filters let through. */
export function SearchResults({
  data: { overview, transcripts },
  filters,
}: {
  data: PageData;
  filters: Filters;
}): JSX.Element {
  const found = useMemo(
    () =>
      transcripts.flatMap((transcript, conversation) => {
        const citations = citedIn(overview.findings, conversation);
        const rows = rowsMatching(transcript, citations, filters);
        return rows.length > 0 ? { conversation, rows, citations } : [];
      }),
    [filters],
  );
  const [isWhole, setIsWhole] = useState(false);
  const pattern = patternOf(filters.q);
  const total = found.reduce((sum, { rows }) => sum + rows.length, 0);
  const leftOut = transcripts.reduce((sum, transcript) => sum + (transcript.leftOut?.events ?? 0), 0);
  const cuts = useMemo(() => cutsIn(transcripts), []);
  const entries = pattern ? entriesMatching(overview, pattern) : [];
  const wordsOf = (row: Row, citations: Citations): string =>
    `${row.title} ${hiddenHitIn(row, findingsOn(row, citations), pattern) ?? snippetOf(row.text ?? row.detail ?? "", 160, pattern)}`;
  return (
    <Section id="results" title="In the conversations">
      <p class="dim" role="status">
        {countOf(total, "row")} in {countOf(found.length, "conversation")}.
        {leftOut > 0 && ` ${countOf(leftOut, "event")} that are left out of this file were not searched.`}
        {pattern && cuts}
      </p>
      <ul class="results">
        {found
          .slice(0, isWhole ? undefined : CONVERSATIONS_AT_FIRST)
          .map(({ conversation, rows, citations }, index) => (
            <li key={conversation}>
              <PlaceLink place={{ conversation }} filters={filters}>
                <b>{overview.conversations[conversation]?.name}</b>: {countOf(rows.length, "row")}
              </PlaceLink>
              {rows.slice(0, index < CONVERSATIONS_WITH_ROWS ? ROWS_SHOWN : 0).map((row) => (
                <div key={row.events[0]?.event} class="result">
                  <span class="dim">{whenOf(row, transcripts[conversation])}</span>{" "}
                  <PlaceLink
                    place={{ conversation, event: firstShownIn(row, citations, pattern).event }}
                    filters={filters}
                  >
                    <Text>{wordsOf(row, citations)}</Text>
                  </PlaceLink>{" "}
                  <RuleTags findings={findingsOn(row, citations)} />
                </div>
              ))}
            </li>
          ))}
      </ul>
      {found.length > CONVERSATIONS_AT_FIRST && (
        <button type="button" aria-expanded={isWhole} onClick={() => setIsWhole(!isWhole)}>
          {isWhole ? "Show fewer" : `Show all ${found.length} conversations`}
        </button>
      )}
      {entries.length > 0 && (
        <div class="entries">
          <h3>Elsewhere on this page</h3>
          {entries.slice(0, ENTRIES_SHOWN).map(({ id, of, text }) => (
            <div key={id} class="result">
              <span class="dim">{of}</span>{" "}
              <a href={hashOf({ id, filters })}>
                <Text>{snippetOf(text, 160, pattern)}</Text>
              </a>
            </div>
          ))}
          {entries.length > ENTRIES_SHOWN && <p class="dim">And {entries.length - ENTRIES_SHOWN} more.</p>}
        </div>
      )}
    </Section>
  );
}
