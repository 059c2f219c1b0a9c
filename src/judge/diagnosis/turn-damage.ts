import { sentDuring } from "../../session/client-actions.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import { hasOutput, mayStopAtRefusal, modelBehaved, ranFreely, wasLeftAlone } from "../../session/turn-facts.js";
import type { ClientAction, Conversation, Turn } from "../../session/types.js";
import { hung, wasExpected, wasRefused } from "./diagnosis.js";
import { failureOf } from "./words.js";

/** Whether a prompt that the client let run got an error that neither the client nor the agent's surroundings explain. */
export const failedOnItsOwn = (turn: Turn, conversation: Conversation): boolean =>
  ranFreely(turn) && wasRefused(turn, conversation) && !wasExpected(turn, conversation);

/** Whether an earlier turn of the trace worked, so that what was special about this one can be why it failed. */
export function hasControl({ previous, at }: Turn, { turns: [first] }: Conversation): boolean {
  const workedUntilCancelled = previous?.cancel !== undefined && previous.outputs + previous.modelCalls.length > 0;
  return workedUntilCancelled || [previous, first].some((other) => other?.stopReason && other.at.event < at.event);
}

/** How a turn that the client let run was cut short or lost, as the end of a sentence about it. */
export function damageTo(turn: Turn, conversation: Conversation): string | undefined {
  if (!wasLeftAlone(turn) || !modelBehaved(turn)) return undefined;
  if (hung(turn, conversation) || failedOnItsOwn(turn, conversation)) return failureOf(turn);
  if (turn.stopReason === "cancelled" && !mayStopAtRefusal(turn)) return 'ended with "cancelled"';
  return turn.stopReason && turn.modelCalls.at(-1)?.hungUp ? "dropped its model in mid-answer" : undefined;
}

/** The last thing that the client sent before a turn came to harm, if that can be the cause. */
export function actionBehind(turn: Turn, { header }: Conversation): ClientAction | undefined {
  const lastCall = turn.modelCalls.at(-1);
  const [harmedAt] = [lastCall?.hungUp ? lastCall.endedAt : undefined, turn.endedAt]
    .filter((at) => at !== undefined)
    .sort((a, b) => a.event - b.event);
  const action = sentDuring(turn).findLast(({ at }) => harmedAt && at.event < harmedAt.event);
  if (!action || !harmedAt || lastCall) return action;
  if (turn.timeout) return header?.scenario ? action : undefined;
  const sinceMs = awakeBetween(action.request?.endedAt ?? action.at, harmedAt);
  return turn.ending === "error" && sinceMs > PATIENCE.errorAfterAction ? undefined : action;
}

/** How a turn with nothing else going on in it failed to work at all, as the end of a sentence about it. */
export function harmTo(turn: Turn, conversation: Conversation): string | undefined {
  if (sentDuring(turn).length > 0 || turn.permissions.length > 0) return undefined;
  if (!turn.stopReason && !hasControl(turn, conversation)) return undefined;
  const isEmpty =
    turn.stopReason === "end_turn" && turn.outputs === 0 && !turn.garbled && ranFreely(turn) && modelBehaved(turn);
  return isEmpty && conversation.turns.some(hasOutput) ? "ended with no output" : damageTo(turn, conversation);
}
