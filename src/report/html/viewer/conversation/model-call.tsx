import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { ModelRequestEvent } from "../../../../trace/events.js";
import type { RequestOutline } from "../../../../trace/outline.js";
import type { EventRows, KeptEvent, KeptText, Sent } from "../data.js";
import { finishOf } from "../finish.js";
import { rangesOf } from "../json-ranges.js";
import { figure, Text } from "../text.js";
import { useConversation } from "./context.js";
import { History } from "./history.js";
import { JsonView } from "./json-view.js";
import { ScrollBox } from "./scroll-box.js";

function outlineOf({ toolList, messages: runs, ...facts }: Sent, { messages, toolLists }: EventRows): RequestOutline {
  return {
    ...facts,
    tools: toolLists[toolList] ?? [],
    messages: runs.flatMap(([start, count]) => messages.slice(start, start + count)),
  };
}

/** What the agent sent its model, and what it was served. */
export function ModelCall({ kept, pointers }: { kept: KeptEvent; pointers: string[] }): JSX.Element {
  const { transcript } = useConversation();
  const call: ModelRequestEvent = useMemo(() => JSON.parse(kept.raw), [kept]);
  const outline = useMemo(() => kept.sent && outlineOf(kept.sent, transcript), [kept]);
  const [json, setJson] = useState<KeptText>();
  const showJson = (): void => {
    const raw = JSON.stringify({ ...call, outline });
    setJson({ raw, faults: rangesOf(raw, pointers) });
  };
  return (
    <>
      <h2>The agent sent</h2>
      {outline ? (
        <History outline={outline} pointers={pointers} />
      ) : (
        <p class="dim">
          The trace has no outline of this request. It is from an earlier release, or the request was past the limit.
        </p>
      )}
      <h2>{kept.isClosed ? "It was to be served" : "It was served"}</h2>
      {pointers.length > 0 && (
        <p class="dim">The scripted model answers even a request that a provider would refuse.</p>
      )}
      <Served call={call} />
      <details onToggle={showJson}>
        <summary>As JSON</summary>
        {json && <JsonView kept={json} />}
      </details>
    </>
  );
}

function Served({ call }: { call: ModelRequestEvent }): JSX.Element {
  const { text, reply, calls = [], streaming } = call;
  const tokens = reply && `${figure(reply.tokens.input)} in, ${figure(reply.tokens.output)} out`;
  const lines = [
    ["reasoning", reply?.reasoning],
    ["text", text],
    ...(reply?.calls.map(({ name, id, input }) => ["call", `${name} (${id}) ${input}`]) ??
      calls.map((kind) => ["call", kind])),
    ["ending", `${finishOf(call)}${streaming === false ? "; not streamed" : ""}`],
    ["tokens", tokens],
  ].filter(([, value]) => value);
  return (
    <ScrollBox label="What was served" class="served">
      <dl>
        {lines.map(([name, value]) => (
          <div key={`${name} ${value}`}>
            <dt>{name}</dt>
            <dd dir="auto">
              <Text>{value}</Text>
            </dd>
          </div>
        ))}
      </dl>
    </ScrollBox>
  );
}
