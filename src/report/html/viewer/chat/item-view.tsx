import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Citations } from "../citations.js";
import { Text } from "../text.js";
import { AskCard } from "./ask-card.js";
import { type Cited, citedOn } from "./cited.js";
import type { Chat, ChatItem } from "./data.js";
import { ItemBody } from "./item-body.js";
import { ToolCard } from "./tool-card.js";

interface ItemProps {
  item: ChatItem;
  index: number;
  client: Chat["client"];
  citations: Citations;
  isCurrent: boolean;
  /** It is the first of a stretch of history, or of a subagent's work. */
  beginsStretch: boolean;
  locate(event: number): void;
  controls?: ComponentChildren;
  /** Those that a tool call holds. */
  terminals: ChatItem[];
}

function Findings({ cited, locate }: { cited: Cited[]; locate(event: number): void }): JSX.Element {
  return (
    <p class="chat-findings">
      {cited.map(({ finding: { id, known, severity, rule, message }, event }) => (
        <button
          key={id}
          type="button"
          class={`tag ${known ? "dim" : severity}`}
          title={message}
          onClick={() => locate(event)}
        >
          <span class="unseen">{severity} </span>
          {rule}
        </button>
      ))}
    </p>
  );
}

function drawItem(props: ItemProps): JSX.Element {
  const { item, index, client, citations, isCurrent, beginsStretch, locate, controls, terminals } = props;
  const { type, event, by, isReplay, isCut, unseen } = item;
  const cited = citedOn([item, ...terminals], citations, client);
  const flaws = cited.flatMap(({ dropped }) => dropped ?? []);
  const lack =
    item.terminals?.includes(null) && `${client.title} lacks the terminal in this call, and shows nothing for it.`;
  const dropped = flaws.length > 0 ? flaws : [unseen || lack || []].flat();
  return (
    <article
      class="chat-item"
      data-type={type}
      data-index={index}
      data-by={by === undefined ? undefined : ""}
      data-replay={isReplay || undefined}
      data-dropped={flaws.length > 0 || unseen !== undefined || undefined}
      aria-current={isCurrent || undefined}
      tabIndex={-1}
    >
      {beginsStretch && (
        <p class="chat-stretch">
          <Text>{[isReplay && "History", by !== undefined && `Subagent: ${by}`].filter(Boolean).join(" · ")}</Text>
        </p>
      )}
      <div class="chat-body">
        {type === "tool_call" ? (
          <ToolCard item={item} terminals={terminals} />
        ) : type === "permission" || type === "form" ? (
          <AskCard item={item} client={client.title} controls={controls} />
        ) : (
          <ItemBody item={item} />
        )}
        {isCut && <p class="chat-more">The rest is too long to keep here.</p>}
        {dropped.map((words) => (
          <p key={words} class="chat-dropped">
            {words}
          </p>
        ))}
        {cited.length > 0 && <Findings cited={cited} locate={locate} />}
        {isCurrent &&
          flaws.length === 0 &&
          cited.map(({ finding }) => (
            <p key={finding.id} class="chat-why">
              <Text>{finding.message}</Text>
            </p>
          ))}
      </div>
      <button
        type="button"
        class="chat-locate"
        aria-label={`Show event ${event} in the lanes`}
        title="Show in the lanes"
        onClick={() => locate(event)}
      >
        #{event}
      </button>
    </article>
  );
}

/** An item that has not changed is the same object, and is not drawn again. */
export function ItemView(props: ItemProps): JSX.Element {
  const { item, citations, isCurrent, beginsStretch, controls, terminals } = props;
  return useMemo(() => drawItem(props), [item, citations, isCurrent, beginsStretch, controls, ...terminals]);
}
