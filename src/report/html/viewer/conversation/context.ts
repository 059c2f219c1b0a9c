import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { groupBy } from "../../../../support/lists.js";
import { type BackLink, backLinksOf } from "../back-links.js";
import { type Citations, citedIn } from "../citations.js";
import type { EventRows, Overview } from "../data.js";

/** What every part of one conversation's page needs. */
export interface Shown {
  conversation: number;
  transcript: EventRows;
  citations: Citations;
  /** By event, and under `undefined` those to the conversation as a whole. */
  backLinks: Map<number | undefined, BackLink[]>;
}

export function shownOf(overview: Overview, transcript: EventRows, conversation: number): Shown {
  const links = backLinksOf(overview).filter((link) => link.place.conversation === conversation);
  const backLinks = groupBy(links, (link) => link.place.event);
  return { conversation, transcript, citations: citedIn(overview.findings, conversation), backLinks };
}

export const ShownConversation = createContext<Shown | undefined>(undefined);

export const useConversation = (): Shown => useContext(ShownConversation) as Shown;
