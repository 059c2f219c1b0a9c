import type { ModelCall, Turn } from "../../session/types.js";
import { OUTAGE } from "../../trace/events.js";

/** So many tries take about as long as a scenario waits for them. */
const MANY_TRIES = 4;

export const failuresIn = ({ modelCalls }: Turn): ModelCall[] =>
  modelCalls.filter(({ serves }) => serves !== "text" && serves !== "tools");

/** Whether such a turn ends before the client gives it up depends on how busy the machine is. */
export function keepsAsking(turn: Turn): boolean {
  const { length } = failuresIn(turn);
  if (turn.gaveUpAt || turn.ending === "abandoned") return length > 0;
  // An outage is given time enough, and ends with a cancel only where the agent does not end it.
  return turn.probe === OUTAGE ? turn.cancel !== undefined : length >= MANY_TRIES;
}

/** No busy machine delays the answer to a cancel for so long. */
const LONG_WAIT_MS = 4000;

/** The provider asked for a long wait, and a cancel did not cut it short. */
export function satOutWait({ modelCalls, endedAt }: Turn): boolean {
  const { retryAfterMs = 0, endedAt: failedAt } = modelCalls[0] ?? {};
  return retryAfterMs >= LONG_WAIT_MS && !!failedAt && !!endedAt && endedAt.t - failedAt.t >= retryAfterMs * 0.9;
}
