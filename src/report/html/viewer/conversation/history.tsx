import type { JSX } from "preact";
import type { PartOutline, RequestOutline } from "../../../../trace/outline.js";
import { countOfMessages, factsIn, factsOfPart, NO_CONTENT } from "../outline-words.js";
import { countOf, Text } from "../text.js";
import { ScrollBox } from "./scroll-box.js";

/** A request's tools and messages, numbered as the findings number them. */
export function History({ outline, pointers }: { outline: RequestOutline; pointers: string[] }): JSX.Element {
  const { model, tools, messages, promptAt, form } = outline;
  const isFault = (path: string): boolean => pointers.includes(`/outline/${path}`);
  const stored = Number(form?.storedMessages ?? 0);
  let position = 0;
  const labels = messages.map((message) => {
    if (message.form?.apart) return "";
    const index = position++;
    return index < stored ? `stored item ${index}` : `[${index - stored}]`;
  });
  return (
    <>
      <p class="dim">
        <Text>{[`Model ${model || "not named"}`, countOfMessages(messages), ...factsIn(form)].join("; ")}</Text>. A
        scripted text shows its start, and a result its end. The agent's own words show only their length.
      </p>
      {tools.length > 0 && (
        <details open={tools.some((_, index) => isFault(`tools/${index}`))}>
          <summary>{countOf(tools.length, "tool")} offered</summary>
          <ul class="wrapped">
            {tools.map((tool, index) => (
              <li key={tool} class={isFault(`tools/${index}`) ? "fault" : undefined}>
                <code>
                  <Text>{tool.name}</Text>
                </code>
                {isFault(`tools/${index}`) && <AtFault />}
              </li>
            ))}
          </ul>
        </details>
      )}
      <ScrollBox label="The messages that were sent" class="history" isLatestFirst>
        <ol>
          {messages.map((message, index) => (
            // One message may be in a request twice.
            <li key={String(index)} class={isFault(`messages/${index}`) ? "fault" : undefined}>
              <div>
                <b>
                  <Text>{`${labels[index]} ${message.role}`.trim()}</Text>
                </b>
                {isFault(`messages/${index}`) && <AtFault />}
                <div class="dim">
                  <Text>
                    {[index === promptAt ? "this turn's prompt" : [], factsIn(message.form)].flat().join("; ")}
                  </Text>
                </div>
              </div>
              <div>
                {message.parts.length === 0 && <i class="dim">{NO_CONTENT}</i>}
                {message.parts.map((part, at) => (
                  <Part key={part} part={part} isFault={isFault(`messages/${index}/parts/${at}`)} />
                ))}
              </div>
            </li>
          ))}
        </ol>
      </ScrollBox>
    </>
  );
}

function AtFault(): JSX.Element {
  return <span class="tag error">at fault</span>;
}

function Part({ part, isFault }: { part: PartOutline; isFault: boolean }): JSX.Element {
  return (
    <div class={isFault ? "part fault" : "part"}>
      <span class="dim">
        <Text>{factsOfPart(part)}</Text>
      </span>
      {isFault && <AtFault />}
      <div class="text" dir="auto">
        <Text>{part.head ?? part.tail}</Text>
      </div>
    </div>
  );
}
