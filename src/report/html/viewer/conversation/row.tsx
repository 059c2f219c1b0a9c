import type { JSX } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { findingsOn } from "../citations.js";
import type { Row } from "../data.js";
import { patternOf } from "../pattern.js";
import { hiddenHitIn, isLong, snippetOf, TEXT_WHILE_CLOSED } from "../snippets.js";
import { countOf, Query, Text } from "../text.js";
import { useConversation } from "./context.js";
import { Detail } from "./detail.js";
import { firstShownIn } from "./items.js";
import { SessionTag } from "./sessions.js";
import { Resumption, RuleTags } from "./turn-heading.js";

interface RowProps {
  row: Row;
  id?: string;
  /** It is not of the turn above it. */
  resumes?: boolean;
  /** The event that it shows, if it is open. */
  shownEvent: number | undefined;
  onShow(event: number | undefined): void;
}

export function RowView({ row, id, resumes, shownEvent, onShow }: RowProps): JSX.Element {
  const { citations, transcript } = useConversation();
  const pattern = patternOf(useContext(Query));
  const findings = useMemo(() => findingsOn(row, citations), [row, citations]);
  const { lane, kind, title, detail, text, session, process = 1, events } = row;
  if (events.length === 0) return <li class="left-out">{`${title} ${transcript.leftOut?.why}`}</li>;
  const whole = row.whole ?? { events: events.length, characters: text?.length ?? 0 };
  const isOpen = shownEvent !== undefined;
  const hiddenHit = hiddenHitIn(row, findings, pattern);
  const fresh = findings.find(({ known }) => !known);
  return (
    <li class={`row ${lane}`} data-kind={kind} data-cited={fresh?.severity}>
      {resumes && <Resumption row={row} />}
      <time>{Math.round(events[0]?.t ?? 0)} ms</time>
      <button
        type="button"
        class="card"
        id={id}
        aria-expanded={isOpen}
        onClick={() => onShow(isOpen ? undefined : firstShownIn(row, citations, pattern).event)}
      >
        <span class="lane-name">{lane} </span>
        <SessionTag session={session} />{" "}
        <b>
          <Text>{title}</Text>
        </b>{" "}
        {whole.events > 1 && <span class="dim">{countOf(whole.events, "chunk")} </span>}
        <span class="words" dir="auto">
          <Text>{detail}</Text>
        </span>{" "}
        {transcript.processes > 1 && session === undefined && <span class="dim">(process {process}) </span>}
        <RuleTags findings={findings} />
        {text && (
          <span class="text" dir="auto">
            <Text>{snippetOf(text, TEXT_WHILE_CLOSED, pattern)}</Text>
          </span>
        )}
        {text && isLong(text) && <i class="dim">Open the row to read all {countOf(whole.characters, "character")}.</i>}
        {hiddenHit && (
          <span class="hidden-hit" dir="auto">
            <Text>{hiddenHit}</Text>
          </span>
        )}
      </button>
      {isOpen && <Detail row={row} findings={findings} shownEvent={shownEvent} onShow={onShow} />}
    </li>
  );
}
