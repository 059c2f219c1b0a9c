import type { FoldState } from "./fold-state.js";
import { hasOpenToolCall, isHeldByModel } from "./turn-facts.js";
import type { ClientRequest, Timeout, Turn } from "./types.js";

/** Deadlines for a trace from another client, which does not say when it stopped waiting. */
const REPLY_MS = 60_000;
const SILENT_TURN_MS = 300_000;

/** What else was going on in the process. */
export interface Surroundings {
  running: Iterable<Turn>;
  waitingOnClient: boolean;
  stderrLinesSince: number;
}

const silenceAt = (t: number, { connection, at }: ClientRequest): number => t - Math.max(connection.lastOutputT, at.t);

/** How things stood at the current event, when a request's time was up. */
export function timeoutOf(request: ClientRequest, waitedMs: number, state: FoldState, around: Surroundings): Timeout {
  const at = state.here();
  const { stderr } = request.connection;
  const silentMs = silenceAt(at.t, request);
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
    behind: [...around.running].filter(isAhead),
  };
}

/** For how long a client that leaves at `t` has waited, if that is too long for any agent. */
export function overdueAt(t: number, request: ClientRequest): number | undefined {
  const { turn, at } = request;
  const waitedMs = t - (turn?.cancel?.at ?? at).t;
  if (!turn || turn.cancel) return waitedMs >= REPLY_MS ? waitedMs : undefined;
  // A real model may think, and a tool may run, for minutes.
  return silenceAt(t, request) >= SILENT_TURN_MS && !hasOpenToolCall(turn) ? waitedMs : undefined;
}
