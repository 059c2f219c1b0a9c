// What the agent takes of the machine and of its user's time.

import type { Appetite, Observation } from "../trace/events.js";
import { awakeBetween } from "./clock.js";
import type { FoldState } from "./fold-state.js";
import { ranFreely } from "./turn-facts.js";
import type { ClientRequest, Conversation, Excerpt, Turn } from "./types.js";

const LOOPBACK = /^(127\.|\[::1\]|\[::ffff:127\.)/;

export function addFootprint(state: FoldState, look: Extract<Observation, { event: "footprint" }>): void {
  const { connection, turns, sessionsOpened } = state.conversation;
  const { event: _, ports, ...facts } = look;
  connection.footprints.push({
    ...facts,
    ports: ports?.map((port) => ({ ...port, isLoopback: LOOPBACK.test(port.address) })),
    at: state.here(),
    turns: turns.length,
    sessions: sessionsOpened,
  });
  state.track();
}

/** Only the time for which the client awaits the handshake and a session counts, and not its own between them. */
export function timeStartup({ connection: { startup }, method, at, endedAt, result }: ClientRequest): void {
  if (!startup || startup.to || !result) return;
  if (method === "initialize") startup.ms = awakeBetween(startup.from, endedAt);
  if (method !== "session/new") return;
  startup.ms += awakeBetween(at, endedAt);
  startup.to = endedAt;
}

export interface Measured {
  value: number;
  evidence: (Excerpt | undefined)[];
}

/** The time for which the model's reply was open is the model's, so a slow script cannot count against the agent. */
function firstTokenIn(turn: Turn): Measured | undefined {
  const [call] = turn.modelCalls;
  const shownAt = call?.shownAt;
  if (!call?.text || !call.endedAt || !shownAt || !ranFreely(turn)) return undefined;
  const value = awakeBetween(turn.at, call.at) + Math.max(0, awakeBetween(call.endedAt, shownAt));
  return { value, evidence: [turn.at, call.at, shownAt] };
}

/** Nothing unless the trace had the machine to itself. */
export function appetiteIn({ connections, turns: [turn] }: Conversation): { [Key in keyof Appetite]?: Measured } {
  const look = connections.flatMap(({ footprints }) => footprints).find(({ alone }) => alone);
  const { startup } = connections[0] ?? {};
  if (!look) return {};
  return {
    startupMs: startup?.to && { value: startup.ms, evidence: [startup.from, startup.to] },
    firstTokenMs: turn && firstTokenIn(turn),
    memoryBytes: look.memoryBytes === undefined ? undefined : { value: look.memoryBytes, evidence: [look.at] },
  };
}
