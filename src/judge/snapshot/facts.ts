import type { Excerpt } from "../../session/types.js";

/** A part of a snapshot. A list's order is a fact too; where it is none, the list is sorted. */
export type Facts = string | number | boolean | Facts[] | { [key: string]: Facts };

/** All that there is at one place of the snapshot. No other scenario sees that place, so what it lacks is gone. */
export interface Sighting {
  path: string[];
  /** Absent if there is nothing there. */
  facts: Facts | undefined;
  /** The events behind a place inside it, given by the rest of its path. */
  evidence(inside: (string | number)[]): Excerpt[];
}

/** One member of a sorted list that many scenarios add to. It is gone only if a run of them all did not see it. */
export interface Member {
  path: string[];
  member: string;
  at: Excerpt;
}

/** What one trace showed of the agent. A scenario's own facts stand at `[CONVERSATIONS, its id]`. */
export interface Seen {
  sightings: Sighting[];
  members: Member[];
}

export const CONVERSATIONS = "conversations";

/** The parts of a snapshot, in the order in which they are read. */
export const PARTS = ["offers", "model", "tools", "machine", "findings", "messages", CONVERSATIONS];
