import { excuseForTimeout, failureOf, isCircumstantial, modelBehaved, ranFreely } from "./symptoms.js";
import type { Conversation, Turn } from "./types.js";

/** How a turn that the client let run was cut short, as the end of a sentence about it. */
export function damageTo(turn: Turn): string | undefined {
  if (!ranFreely(turn) || !modelBehaved(turn)) return undefined;
  if (turn.stopReason === "cancelled") return 'ended with "cancelled"';
  if (turn.ending === "error" && turn.error && !isCircumstantial(turn.error)) return failureOf(turn);
  return turn.stopReason && turn.modelCalls.at(-1)?.hungUp ? "dropped its model in mid-answer" : undefined;
}

/** How a turn failed to work at all, as the end of a sentence about it. */
export function spoilt(turn: Turn, { turns }: Conversation): string | undefined {
  if (turn.ending === "timeout") return excuseForTimeout(turn) ? undefined : failureOf(turn);
  if (turn.alongside.size > 0 || turn.permissions.length > 0) return undefined;
  // An agent that has never managed a turn has more wrong with it than the cancel.
  if (!turns.some(({ stopReason, outputs }) => stopReason || outputs > 0)) return undefined;
  const isEmpty =
    turn.stopReason === "end_turn" && turn.outputs === 0 && !turn.garbled && ranFreely(turn) && modelBehaved(turn);
  return isEmpty && turns.some(({ outputs }) => outputs > 0) ? "ended with no output" : damageTo(turn);
}

/** Whether two sessions had turns at once, so that output may have gone to the wrong one. */
export function overlapped({ turns }: Conversation): boolean {
  return turns.some(({ alongside }) => alongside.has("other session/prompt"));
}
