import type { JSX } from "preact";
import type { EventRows, Place } from "../data.js";
import { hashOf, idOf } from "../route.js";

/** Leads from a conversation's lanes to its chat, and back, at the same event. */
export function Views({ place, transcript }: { place: Place; transcript: EventRows }): JSX.Element | null {
  const link = (name: string, isChat: boolean): JSX.Element => (
    <a
      href={hashOf({ id: idOf({ ...place, isChat }), filters: {} })}
      aria-current={isChat === Boolean(place.isChat) ? "page" : undefined}
    >
      {name}
    </a>
  );
  return transcript.chats.length === 0 ? null : (
    <nav class="views" aria-label="View">
      {link("Lanes", false)}
      {link("Chat", true)}
    </nav>
  );
}
