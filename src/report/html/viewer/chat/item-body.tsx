import type { JSX } from "preact";
import { showTime } from "../../../../support/text.js";
import { Text } from "../text.js";
import type { ChatItem } from "./data.js";
import { type Draw, LongText } from "./long-text.js";
import { Markdown } from "./markdown.js";
import { Attachments, Status, Terminal } from "./tool-card.js";

const drawTyped: Draw = (text) => (
  <p class="chat-plain" dir="auto">
    <Text>{text}</Text>
  </p>
);

function Plan({ item: { entries, text, status } }: { item: ChatItem }): JSX.Element {
  const done = entries?.filter((entry) => entry.status === "completed");
  return (
    <div class="chat-card">
      <p class="chat-title">
        <span class="chat-kind">plan</span> <b>{done && `${done.length} of ${entries?.length} done`}</b>{" "}
        <Status status={status} />
      </p>
      {entries ? (
        <ol class="chat-entries">
          {entries.map((entry, index) => (
            <li key={index}>
              <span dir="auto">
                <Text>{entry.text}</Text>
              </span>{" "}
              <Status status={entry.status} />
            </li>
          ))}
        </ol>
      ) : (
        <Markdown text={text} />
      )}
    </div>
  );
}

/** A notice, or the end of a turn. */
function Line({ item: { title, text, status, tone, durationMs } }: { item: ChatItem }): JSX.Element {
  return (
    <div class={`chat-line ${tone ?? ""}`}>
      <p>
        <b dir="auto">
          <Text>{title}</Text>
        </b>{" "}
        {status && (
          <code>
            <Text>{status}</Text>
          </code>
        )}{" "}
        {durationMs !== undefined && <span>{showTime(durationMs)}</span>}
      </p>
      {text && <LongText text={text} draw={drawTyped} />}
    </div>
  );
}

/** Any item but a tool call, a permission or a form. */
export function ItemBody({ item }: { item: ChatItem }): JSX.Element {
  const { type, title, text, status, attachments } = item;
  if (type === "plan") return <Plan item={item} />;
  if (type === "terminal") return <Terminal item={item} />;
  if (type === "notice" || type === "end") return <Line item={item} />;
  if (type === "subagent")
    return (
      <div class="chat-card">
        <p class="chat-title">
          <span class="chat-kind">subagent</span>{" "}
          <b dir="auto">
            <Text>{title}</Text>
          </b>{" "}
          <Status status={status} />
        </p>
        <LongText text={text} draw={drawTyped} />
      </div>
    );
  const message = (
    <div class="chat-message">
      {type === "user" ? <LongText text={text} draw={drawTyped} /> : <Markdown text={text} />}
      {!text && !attachments && <i class="dim">An empty message</i>}
      <Attachments attachments={attachments} />
    </div>
  );
  return type === "thought" ? (
    <details class="chat-folded" open>
      <summary>Thinking</summary>
      {message}
    </details>
  ) : (
    <>
      <span class="unseen">{type === "user" ? "User:" : "Agent:"}</span>
      {message}
    </>
  );
}
