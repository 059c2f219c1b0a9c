import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { BackLink } from "../back-links.js";
import type { Citations } from "../citations.js";
import type { EventRows } from "../data.js";

/** What every part of one conversation's page needs. */
export interface Shown {
  conversation: number;
  transcript: EventRows;
  citations: Citations;
  /** By event, and under `undefined` those to the conversation as a whole. */
  backLinks: Map<number | undefined, BackLink[]>;
}

export const ShownConversation = createContext<Shown | undefined>(undefined);

export const useConversation = (): Shown => useContext(ShownConversation) as Shown;
