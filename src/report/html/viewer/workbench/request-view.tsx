// All that the agent sent its model in one request.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Diff } from "../overview/diff.js";
import { countOf, Text } from "../text.js";
import { Folded, LongText } from "./controls.js";
import type { WholeRequest } from "./data.js";

const MESSAGES_AT_ONCE = 50;
const DIFF_LINES_SHOWN = 200;

function Messages({ messages }: Pick<WholeRequest, "messages">): JSX.Element {
  const [count, setCount] = useState(MESSAGES_AT_ONCE);
  const from = Math.max(0, messages.length - count);
  return (
    <>
      {from > 0 && (
        <button type="button" onClick={() => setCount(count * 4)}>
          Show more of {countOf(from, "earlier message")}
        </button>
      )}
      <ol class="messages">
        {messages.slice(from).map(({ role, parts }, index) => (
          <li key={from + index}>
            <b>{role}</b>
            <div>
              {parts.map(({ label, text }, place) => (
                <div key={place}>
                  {label && (
                    <small>
                      <Text>{label}</Text>
                    </small>
                  )}
                  <LongText text={text} />
                </div>
              ))}
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}

export function RequestView({ request }: { request: WholeRequest }): JSX.Element {
  const { model, dialect, system, tools, messages, changes, body } = request;
  return (
    <div class="request">
      <h2>
        {changes ? `Since request ${changes.since}:` : "Its messages"}{" "}
        <span class="dim">
          <Text>{changes?.summary.join(" ")}</Text>
        </span>
      </h2>
      {changes?.diffs.map(({ title, lines }) => (
        <div key={title}>
          <p>
            <Text>{`${title} changed:`}</Text>
          </p>
          <Diff lines={lines.slice(0, DIFF_LINES_SHOWN)} />
          {lines.length > DIFF_LINES_SHOWN && (
            <p class="dim">And {countOf(lines.length - DIFF_LINES_SHOWN, "more line")}.</p>
          )}
        </div>
      ))}
      <Messages messages={messages.filter(({ isNew }) => isNew)} />
      <h2>
        The whole request,{" "}
        <span class="dim">
          <Text>{`to ${model}, as ${dialect}`}</Text>
        </span>
      </h2>
      <Folded title={`System prompt (${countOf(system.length, "character")})`}>
        <LongText text={system} />
      </Folded>
      <Folded title={`Tools (${tools.length})`}>
        {tools.map(({ name, description, schema }, index) => (
          <Folded key={index} title={<Text>{name}</Text>}>
            <LongText text={description} />
            <LongText text={schema} />
          </Folded>
        ))}
      </Folded>
      <Folded title={`History (${countOf(messages.length, "message")})`}>
        <Messages messages={messages} />
      </Folded>
      <Folded title="As JSON">
        <LongText text={body} />
      </Folded>
    </div>
  );
}
