// The client's side: its sessions, the chat of one, and the composer.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { ChatView } from "../chat/chat-view.js";
import type { Citations } from "../citations.js";
import { Text } from "../text.js";
import { Answers } from "./answers.js";
import { Composer } from "./composer.js";
import { Following, Switch } from "./controls.js";
import { type Live, sessionLabelOf, useServer, waitsFor } from "./live.js";

const ITEMS_IN_SIGHT = 8;
const EARLIER_LISTED = 50;

interface ChatPaneProps {
  live: Live;
  citations: Citations;
  onLocate(event: number): void;
  onSession(id: string | undefined): void;
}

export function ChatPane({
  live: { chats, items, talk, lanes, bench, isFlooded },
  citations,
  onLocate,
  onSession,
}: ChatPaneProps): JSX.Element {
  const server = useServer();
  const latestProcess = chats.at(-1)?.process;
  // A choice holds until another session opens.
  const [chosen, choose] = useState<{ index: number; among: number }>();
  const index = chosen?.among === chats.length ? chosen.index : chats.length - 1;
  const head = chats[index];
  const chat = useMemo(() => head && { ...head, items: items[index] ?? [] }, [head, items[index]]);
  const openOf = ({ session, process }: (typeof chats)[number]) =>
    process === talk.process ? talk.sessions.find(({ id }) => id === session) : undefined;
  const nameOf = (own: number): string => sessionLabelOf(chats[own]?.session, lanes);
  useLayoutEffect(() => onSession(head?.session), [head?.session]);
  const [current, earlier] = [true, false].map((is) =>
    [...chats.keys()].filter((own) => (chats[own]?.process === latestProcess) === is),
  ) as [number[], number[]];
  const session = head && openOf(head);
  return (
    <section class="side client-side" aria-label={`As a user of ${talk.client.title} sees it`}>
      <div class="tabs">
        <Switch
          label="Session"
          class="tabbed"
          value={index}
          choices={current.map((own) => [
            own,
            <>
              {nameOf(own)}
              {openOf(chats[own] as (typeof chats)[number])?.turn && <i class="dot" role="img" aria-label="running" />}
            </>,
          ])}
          onChange={(next) => choose({ index: next, among: chats.length })}
        />
        {talk.phase === "ready" && (
          <button type="button" class="quiet" onClick={() => server.act("open")}>
            New session
          </button>
        )}
        {earlier.length > 0 && (
          <select
            class="quiet"
            aria-label="Chats of earlier processes"
            value={earlier.includes(index) ? index : ""}
            onChange={({ currentTarget: { value } }) =>
              choose(value ? { index: Number(value), among: chats.length } : undefined)
            }
          >
            <option value="">Earlier…</option>
            {earlier.slice(-EARLIER_LISTED).map((own) => (
              <option key={own} value={own}>{`${nameOf(own)}, process ${chats[own]?.process}`}</option>
            ))}
          </select>
        )}
      </div>
      <Following key={index} label="Messages" round={talk.prompts}>
        {chat && (
          <ChatView
            {...{ chat, citations, onLocate }}
            page={isFlooded ? ITEMS_IN_SIGHT : undefined}
            renderAsk={(item) => {
              const question = talk.questions.find(({ event }) => event === item.event);
              return question && <Answers item={item} fields={question.fields} />;
            }}
          />
        )}
        {session && !chat?.items.length && (
          <p class="empty">
            This is your agent as a user of {talk.client.title} would see it. Its workspace is{" "}
            <code>
              <Text>{talk.cwd}</Text>
            </code>
            .{bench.model === "real" && " Each prompt goes to the agent's own model, and may cost money."}
          </p>
        )}
        {talk.requests.some((request) => waitsFor(session, request)) && (
          <p class="waiting">The agent waits for you to reply as its model.</p>
        )}
      </Following>
      {talk.isLed && talk.phase !== "over" && <Composer session={session} draft={`${talk.conversation}/prompt`} />}
    </section>
  );
}
