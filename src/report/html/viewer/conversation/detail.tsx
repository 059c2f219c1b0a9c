import type { JSX } from "preact";
import { useContext } from "preact/hooks";
import { distinct } from "../citations.js";
import type { KeptEvent, Row, ShownFinding } from "../data.js";
import { Evidence, SeverityTag } from "../evidence.js";
import { Filtering, OverviewLink } from "../links.js";
import { isLong } from "../snippets.js";
import { figure, Text } from "../text.js";
import { ChunkPicker } from "./chunk-picker.js";
import { useConversation } from "./context.js";
import { JsonView } from "./json-view.js";
import { ModelCall } from "./model-call.js";
import { ScrollBox } from "./scroll-box.js";

interface DetailProps {
  row: Row;
  findings: ShownFinding[];
  shownEvent: number;
  onShow(event: number): void;
}

/** A row, whole. */
export function Detail({ row, findings, shownEvent, onShow }: DetailProps): JSX.Element {
  const { transcript, citations, backLinks } = useConversation();
  const filters = useContext(Filtering).here;
  const { events, text, kind, session, process = 1 } = row;
  const index = events.findIndex(({ event }) => event === shownEvent);
  const kept = events[index] as KeptEvent;
  const citing = distinct([...(citations.get(shownEvent) ?? []), ...findings]);
  const sessionId = transcript.sessions[session ?? -1]?.id;
  const isModelCall = kind === "model" && JSON.parse(kept.isPlain ? "{}" : kept.raw).event === "model-request";
  return (
    <div class="detail">
      <div class="content">
        <p class="facts wrapped">
          <span class="dim">
            Event {figure(kept.event)} at {kept.t} ms
            {transcript.processes > 1 && `, in process ${process}`}
            {sessionId !== undefined && <Text>{`, in session ${sessionId}`}</Text>}
          </span>
          {backLinks.get(shownEvent)?.map(({ id, label }) => (
            <OverviewLink key={id} id={id}>
              Back to {label}
            </OverviewLink>
          ))}
        </p>
        {kept.notes && (
          <p>
            <Text>{kept.notes.join(" ")}</Text>
          </p>
        )}
        {events.length > 1 && <ChunkPicker events={events} index={index} onShow={onShow} />}
        {isModelCall ? (
          <ModelCall kept={kept} pointers={citations.get(shownEvent)?.flatMap(({ fields = [] }) => fields) ?? []} />
        ) : (
          <JsonView key={shownEvent} kept={kept} />
        )}
        {text && isLong(text) && (
          <ScrollBox label="The whole text" class="whole-text">
            <div dir="auto">
              <Text>{text}</Text>
            </div>
          </ScrollBox>
        )}
      </div>
      {citing.length > 0 && (
        <div class="citing">
          {citing.map((finding) => (
            <div key={finding.id} class={`finding ${finding.known ? "known" : finding.severity}`}>
              <SeverityTag finding={finding} /> <b>{finding.rule}</b>{" "}
              <OverviewLink id={finding.id} isFinding>
                Back to the finding
              </OverviewLink>
              <p>
                <Text>{finding.message}</Text>
              </p>
              <Evidence finding={finding} here={shownEvent} filters={filters} />
              <p>
                <b>Fix</b> <Text>{finding.fix}</Text>
              </p>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
