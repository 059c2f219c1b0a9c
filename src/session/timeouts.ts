import { awakeBetween, type Stamp } from "./clock.js";
import type { FoldState } from "./fold-state.js";
import { PATIENCE } from "./patience.js";
import { hasOpenToolCall, isHeldByModel } from "./turn-facts.js";
import type { ClientRequest, Timeout, Turn } from "./types.js";

/** What else was going on in the process. */
export interface Surroundings {
  running: Iterable<Turn>;
  waitingOnClient: boolean;
  children: string[];
  stderrLinesSince: number;
}

const silenceAt = (now: Stamp, { connection, at }: ClientRequest): number =>
  Math.min(awakeBetween(at, now), awakeBetween(connection.lastOutputAt ?? at, now));

/** How things stood at the current event, when a request's time was up. */
export function timeoutOf(request: ClientRequest, waitedMs: number, state: FoldState, around: Surroundings): Timeout {
  const at = state.here();
  const { stderr } = request.connection;
  const silentMs = silenceAt(at, request);
  const isAhead = (turn: Turn): boolean =>
    turn.at.event < request.at.event && (isHeldByModel(turn) || silentMs < waitedMs / 2);
  return {
    at,
    waitedMs,
    silentMs,
    hadText: Boolean(request.turn?.text),
    stderr: [...stderr],
    stderrSince: stderr.slice(Math.max(0, stderr.length - around.stderrLinesSince)),
    brief: request.method !== "initialize" && waitedMs < (state.conversation.header?.budgets?.timeoutMs ?? 0),
    waitingOnClient: around.waitingOnClient,
    children: around.children,
    behind: [...around.running].filter(isAhead),
  };
}

/** For how long a client that leaves `now` has waited, if that is too long for any agent. */
export function overdueAt(now: Stamp, request: ClientRequest): number | undefined {
  const { turn, at } = request;
  const waitedMs = awakeBetween(turn?.cancel?.at ?? at, now);
  if (!turn || turn.cancel) return waitedMs >= PATIENCE.recordedReply ? waitedMs : undefined;
  // A real model may think, and a tool may run, for minutes.
  return silenceAt(now, request) >= PATIENCE.recordedSilence && !hasOpenToolCall(turn) ? waitedMs : undefined;
}
