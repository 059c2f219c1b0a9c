import type { ModelCall, Turn } from "../../session/types.js";

/** So many tries take about as long as a scenario waits for them. */
const MANY_TRIES = 4;

export const failuresIn = ({ modelCalls }: Turn): ModelCall[] =>
  modelCalls.filter(({ serves }) => serves !== "text" && serves !== "tools");

/** Whether such a turn ends before the client gives it up depends on how busy the machine is. */
export const keepsAsking = (turn: Turn): boolean =>
  failuresIn(turn).length >= (turn.gaveUpAt || turn.ending === "abandoned" ? 1 : MANY_TRIES);
