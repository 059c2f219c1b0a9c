import { awakeBetween, stalledBetween } from "../session/clock.js";
import { modelEndingOf } from "../session/model-endings.js";
import { PATIENCE } from "../session/patience.js";
import { outlivedCancel } from "../session/turn-facts.js";
import type { Conversation, Excerpt, ModelCall, Turn } from "../session/types.js";
import { groupBy } from "../support/lists.js";
import { GIVING_UP } from "../trace/events.js";
import type { Trial } from "./diagnosis/cancel-race.js";
import { trialsOf, whyUntimed } from "./diagnosis/cancel-race.js";
import type { TraceResult } from "./engine/trace-result.js";
import type { CacheUse, Cancellation, CancelMap, StopReasonRow } from "./results.js";

/** The held model request that a turn's cancel should have closed. */
function callHeldAtCancel({ cancel, modelCalls }: Turn): ModelCall | undefined {
  const sent = cancel?.at.event ?? 0;
  return modelCalls.find(({ heldAt, endedAt }) => heldAt && heldAt.event < sent && endedAt && endedAt.event > sent);
}

export const budgetOf = ({ header }: Conversation): number => header?.budgets?.cancelBudgetMs ?? PATIENCE.cancel;

/** The cancels that test the agent, as against those that only end a turn which was given up. */
export const isTrial = ({ moment }: Cancellation): boolean => moment !== GIVING_UP;

const CUT_OFF = { exit: "the agent exited", client: "the client did not wait" };

function cutOffBy({ turn, forced, outcome }: Trial): Cancellation["cutOffBy"] {
  if (forced || outcome !== "unanswered" || turn.timeout) return undefined;
  return turn.ending === "exit" ? "exit" : "client";
}

/** A row for every cancel of a running turn. */
export function cancellationsOf(conversation: Conversation, scenario: string): Cancellation[] {
  const givenUp = conversation.turns.flatMap((turn) =>
    turn.givingUpAt && !turn.cancel ? givingUpRow(turn, turn.givingUpAt, scenario) : [],
  );
  return [...trialRows(conversation, scenario), ...givenUp];
}

function givingUpRow(turn: Turn, sentAt: Excerpt, scenario: string): Cancellation {
  const { repliedAt, givenStopReason, error } = turn;
  const outcome = givenStopReason === "cancelled" ? "cancelled" : "raced";
  return {
    scenario,
    protocolVersion: turn.connection.version,
    moment: GIVING_UP,
    outcome: repliedAt ? outcome : "unanswered",
    latencyMs: repliedAt ? awakeBetween(sentAt, repliedAt) : null,
    stopReason: givenStopReason ?? null,
    errorCode: error?.code,
    event: sentAt.event,
  };
}

function trialRows(conversation: Conversation, scenario: string): Cancellation[] {
  return trialsOf(conversation).map((trial) => {
    const { turn, cancel, outcome, latencyMs, forced } = trial;
    const since = (at: Excerpt | undefined): number | undefined => at && awakeBetween(cancel.at, at);
    const call = callHeldAtCancel(turn);
    const cutOff = cutOffBy(trial);
    const isTimed = !whyUntimed(trial);
    const survived: Cancellation["survived"] = [];
    if (call && outlivedCancel(call, cancel)) survived.push("model");
    if (turn.effects.some((effect) => effect.state === "survived")) survived.push("command");
    return {
      scenario,
      protocolVersion: turn.connection.version,
      moment: cancel.moment,
      outcome,
      latencyMs: forced ? null : (latencyMs ?? null),
      overBudget: (isTimed && (latencyMs ?? 0) > budgetOf(conversation)) || undefined,
      remark: forced ? `only after acp-check ${forced.what}` : cutOff && CUT_OFF[cutOff],
      cutOffBy: cutOff,
      stopReason: turn.ending === "result" && !turn.refusal ? (turn.givenStopReason ?? null) : null,
      errorCode: turn.ending === "error" ? turn.error?.code : turn.refusal?.error.code,
      modelClosedMs: call?.hungUp ? since(call.endedAt) : undefined,
      commandGoneMs: since(turn.effects.find((effect) => effect.state === "stopped")?.at),
      survived: survived.length > 0 ? survived : undefined,
      doubtful: stalledBetween(cancel.at, turn.endedAt) > 0 || undefined,
      point: cancel.point,
      crowded: cancel.crowded,
      invalid: turn.invalid || turn.ending === "garbled" || undefined,
      event: cancel.at.event,
    };
  });
}

/** A point that was tried twice shows its wrong answer if it had one, and else the trial that was timed alone. */
export function cancelMapOf({ sweep }: Conversation, cancellations: Cancellation[]): CancelMap | undefined {
  const byPoint = groupBy(cancellations, ({ point }) => point);
  const points = sweep?.points.map((point) => {
    const rows = byPoint.get(point) ?? [];
    return {
      ...(rows.find(({ outcome }) => outcome !== "cancelled") ?? rows.at(-1) ?? { untried: sweep.untried.get(point) }),
      point,
    };
  });
  return points && { points, remark: sweep?.remark };
}

export function stopReasonsOf(conversation: Conversation, scenario: string): StopReasonRow[] {
  return conversation.turns.flatMap((turn) => {
    const ending = modelEndingOf(turn);
    if (!ending) return [];
    const { kind: modelEnding, description, expected, got, right, unjudged } = ending;
    const { event } = turn.endedAt ?? turn.at;
    const where = { scenario, protocolVersion: turn.connection.version };
    return [{ ...where, modelEnding, description, expected, got, right, unjudged: unjudged || undefined, event }];
  });
}

export const prefixesOf = ({ turns }: Conversation): TraceResult["prefixes"] =>
  turns.flatMap(({ modelCalls }) =>
    modelCalls.flatMap(({ prefix }) => (prefix ? { shared: prefix.shared, repeated: prefix.repeated } : [])),
  );

export function cacheUseOf(traces: TraceResult[]): CacheUse | undefined {
  const all = traces.flatMap(({ prefixes }) => prefixes);
  const repeated = all.reduce((sum, prefix) => sum + prefix.repeated, 0);
  const cacheable = all.reduce((sum, { shared }) => sum + shared, 0);
  return repeated > 0 ? { requests: all.length, repeated, cacheable, share: cacheable / repeated } : undefined;
}
