import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { ShownConversation, shownOf } from "../conversation/context.js";
import { ConversationHeader } from "../conversation/header.js";
import type { EventRows, Overview, Place } from "../data.js";
import { OverviewLink } from "../links.js";
import { hashOf, idOf } from "../route.js";
import { countOf, Text } from "../text.js";
import { ChatView, type ChatViewProps } from "./chat-view.js";
import { indexWith } from "./cited.js";
import type { Chat } from "./data.js";
import { Views } from "./views.js";

const OPEN_AT_FIRST = 5;

const chatsOf = ({ chats, rows }: EventRows): Chat[] =>
  chats.map((chat) => ({
    ...chat,
    items: chat.items.map((item) =>
      item.textRows ? { ...item, text: item.textRows.map((row) => rows[row]?.text ?? "").join("") } : item,
    ),
  }));

interface SessionProps extends ChatViewProps {
  namesProcess: boolean;
  isOpenAtFirst: boolean;
}

function Session({ namesProcess, isOpenAtFirst, ...view }: SessionProps): JSX.Element {
  const [isOpen, setOpen] = useState(isOpenAtFirst);
  const { session, process, items } = view.chat;
  return (
    <details class="chat-session" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <b>
          Session <Text>{session}</Text>
        </b>{" "}
        <span class="dim">
          {namesProcess && `in process ${process}, `}
          {countOf(items.length, "item")}
        </span>
      </summary>
      {isOpen && <ChatView {...view} />}
    </details>
  );
}

interface ChatPageProps {
  overview: Overview;
  transcript: EventRows;
  place: Place;
}

/** A conversation's sessions, one below the other. Is made anew at each visit. */
export function ChatPage({ overview, transcript, place }: ChatPageProps): JSX.Element {
  const { conversation, event } = place;
  const shown = useMemo(() => shownOf(overview, transcript, conversation), []);
  const chats = useMemo(() => chatsOf(transcript), []);
  const current = useMemo(() => chats.findIndex((chat) => indexWith(chat, event) >= 0), []);
  // The address leads to this id, which takes the focus there.
  useLayoutEffect(() => document.querySelector(".chat-item[aria-current]")?.setAttribute("id", idOf(place)), []);
  const locate = (at: number): void => {
    location.hash = hashOf({ id: idOf({ conversation, event: at }), filters: {} });
  };
  const findings = overview.findings.filter(({ conversations }) => conversations.includes(conversation));
  return (
    <ShownConversation.Provider value={shown}>
      <ConversationHeader overview={overview} findings={findings} />
      <main class="chat-page">
        <div class="pinned">
          <div class="bar">
            <nav aria-label="Place">
              <OverviewLink id="verdict">Overview</OverviewLink> › <b>{overview.conversations[conversation]?.name}</b>
            </nav>
            <Views place={place} transcript={transcript} />
            <p class="dim" role="status">
              {chats[0] ? `As the user of ${chats[0].client.title} would see it.` : "The user was shown nothing."}
              {event !== undefined && current < 0 && ` Event ${event} is no part of the chat.`}
            </p>
          </div>
        </div>
        {chats.map((chat, index) => (
          <Session
            key={index}
            chat={chat}
            citations={shown.citations}
            onLocate={locate}
            currentEvent={index === current ? event : undefined}
            namesProcess={transcript.processes > 1}
            isOpenAtFirst={index < OPEN_AT_FIRST || index === current}
          />
        ))}
      </main>
    </ShownConversation.Provider>
  );
}
