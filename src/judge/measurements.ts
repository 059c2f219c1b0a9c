import { trialsOf } from "../conversation/cancel-race.js";
import { modelEndingOf } from "../conversation/model-endings.js";
import type { Conversation, ModelCall, Turn } from "../conversation/types.js";
import type { Cancellation, StopReasonRow } from "./results.js";

export const DEFAULT_CANCEL_BUDGET_MS = 1000;

/** The held model request that a turn's cancel should have closed. */
function callHeldAtCancel({ cancel, modelCalls }: Turn): ModelCall | undefined {
  const sent = cancel?.at.event ?? 0;
  return modelCalls.find(({ heldAt, endedAt }) => heldAt && heldAt.event < sent && endedAt && endedAt.event > sent);
}

export function cancellationsOf(conversation: Conversation, scenario: string): Cancellation[] {
  return trialsOf(conversation).map(({ turn, cancel, outcome, latencyMs }) => {
    const since = (t: number | undefined): number | undefined => t && Math.round((t - cancel.at.t) * 10) / 10;
    const call = callHeldAtCancel(turn);
    const survived: Cancellation["survived"] = [];
    if (call && !call.hungUp) survived.push("model");
    if (turn.effects.some((effect) => effect.state === "survived")) survived.push("command");
    return {
      scenario,
      moment: cancel.moment,
      outcome,
      latencyMs: latencyMs ?? null,
      stopReason: turn.stopReason ?? null,
      errorCode: turn.ending === "error" ? turn.error?.code : undefined,
      modelClosedMs: call?.hungUp ? since(call.endedAt?.t) : undefined,
      commandGoneMs: since(turn.effects.find((effect) => effect.state === "stopped")?.at.t),
      survived: survived.length > 0 ? survived : undefined,
      doubtful: cancel.stalledMs > 0 || undefined,
    };
  });
}

export function stopReasonsOf(conversation: Conversation, scenario: string): StopReasonRow[] {
  return conversation.turns.flatMap((turn) => {
    const ending = modelEndingOf(turn);
    // A prompt that failed for what it held says nothing about how a finished answer is passed on.
    if (!ending || (ending.kind === "text" && (turn.probe || turn.afterCancel))) return [];
    const { kind: modelEnding, description, expected, got, right } = ending;
    return [{ scenario, modelEnding, description, expected, got, right }];
  });
}
