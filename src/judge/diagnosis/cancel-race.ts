import { STOP_REASONS } from "../../protocol/methods.js";
import { awakeBetween, stalledBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import { isLockedOut, outlivedCancel, wasAnswered } from "../../session/turn-facts.js";
import type { Cancel, Conversation, Excerpt, Turn } from "../../session/types.js";
import { showTime } from "../../support/text.js";
import { speaksOfBeingBusy } from "./agent-words.js";
import { ControlTurns, spanOf } from "./control-turns.js";
import { UnfinishedTurns } from "./unfinished-turns.js";

// docs/cancellation.md explains these margins.
const CONTROL_RATIO = 3;

export interface Trial {
  turn: Turn;
  cancel: Cancel;
  /** `raced`: it did not say `cancelled`, but may have ended before the cancel reached it. */
  outcome: "cancelled" | "wrong" | "unanswered" | "raced";
  latencyMs?: number;
  /** For a wrong answer: why it was no race. */
  proof?: string;
  /** What the harness had to end before the answer came, so that the latency is the harness's own. */
  forced?: { what: string; at: Excerpt };
}

const decided = new WeakMap<Conversation, Trial[]>();

/** Decides, for each cancelled turn of a finished trace, whether its answer can be held against the agent. */
export function trialsOf(conversation: Conversation): Trial[] {
  const trials = decided.get(conversation) ?? decide(conversation);
  decided.set(conversation, trials);
  return trials;
}

function decide(conversation: Conversation): Trial[] {
  const trials = conversation.turns.flatMap((turn) => trialOf(turn) ?? []);
  const controls = new ControlTurns(conversation);
  const unfinished = new UnfinishedTurns(conversation);
  const suspects = trials.filter((trial) => trial.outcome === "raced" && !mayEndAnyhow(trial));
  const blame = (group: Trial[], proof: (trial: Trial) => string): void => {
    for (const trial of group) Object.assign(trial, { outcome: "wrong", proof: trial.proof ?? proof(trial) });
  };

  for (const trial of suspects) {
    const proof = unfinished.proofFor(trial.turn, trial.cancel);
    if (proof) blame([trial], () => proof);
  }

  const ranOn = ({ latencyMs = 0 }: Trial): number => latencyMs;
  const ignored = suspects.filter(
    (trial) =>
      ranOn(trial) >= (trial.cancel.crowded ? PATIENCE.readingCancelUnderLoad : PATIENCE.readingCancel) &&
      (!trial.turn.error || controls.any),
  );
  if (ignored.length > 1 || ignored.some((trial) => ranOn(trial) >= PATIENCE.readingCancelUnderLoad)) {
    blame(
      ignored,
      (trial) => `It ran on for ${showTime(ranOn(trial))} after the cancel, which is ample time to read it.`,
    );
  }

  // The agent may have worked while we stood still, so such a turn looks shorter than it was.
  const cutShort = suspects.filter(
    (trial) =>
      !trial.cancel.crowded &&
      stalledBetween(trial.turn.at, trial.turn.endedAt) === 0 &&
      controls.shortestFor(trial.turn, isTimedByOutput(trial)) >= marginOver(trial),
  );
  if (cutShort.length > 1) {
    blame(cutShort, (trial) => {
      const control = showTime(controls.shortestFor(trial.turn, isTimedByOutput(trial)));
      return `It stopped after ${showTime(spanOf(trial.turn, isTimedByOutput(trial)))} where uncancelled turns took ${control} or more, so the cancel ended it.`;
    });
  }
  return trials;
}

/** The agent reads in order, so what the client sent after the cancel excuses only an error of a session that was ended. */
function mayEndAnyhow({ turn: { error, disturbedBy, actions }, cancel }: Trial): boolean {
  if (actions.some(({ kind, at }) => kind === disturbedBy && at.event < cancel.at.event)) return true;
  // An agent may turn a prompt away as busy before it has read the cancel behind it.
  return error !== undefined && (speaksOfBeingBusy(error) || (disturbedBy !== undefined && disturbedBy !== "overlap"));
}

/** Why a time that was measured in a cancelled turn cannot be held to the budget. */
export function whyUntimed({ turn, cancel, forced }: Pick<Trial, "turn" | "cancel" | "forced">): string | undefined {
  if (isLockedOut(turn) && !forced)
    return "the agent may still have been waiting after the scripted model had turned it away";
  return cancel.crowded && !forced ? "other scenarios were at work while the cancel was timed" : undefined;
}

function trialOf(turn: Turn): Trial | undefined {
  const { cancel, endedAt, givenStopReason = "" } = turn;
  if (!cancel) return undefined;
  if (!endedAt || !wasAnswered(turn)) return { turn, cancel, outcome: "unanswered" };
  const answered = {
    turn,
    cancel,
    latencyMs: awakeBetween(cancel.at, endedAt),
    forced: forcedBy(turn, cancel, endedAt),
  };
  if (givenStopReason === "cancelled") return { ...answered, outcome: "cancelled" };
  const isPossible = turn.connection.version === 1 ? STOP_REASONS.includes(givenStopReason) : !turn.invalid;
  if (turn.ending === "result" && !isPossible) return { ...answered, outcome: "wrong", proof: "No turn may end so." };
  return { ...answered, outcome: "raced" };
}

function forcedBy({ effects, modelCalls }: Turn, cancel: Cancel, answeredAt: Excerpt): Trial["forced"] {
  const isMeanwhile = (at: Excerpt | undefined): at is Excerpt =>
    at !== undefined && cancel.at.event < at.event && at.event < answeredAt.event;
  const command = effects.find(({ state, at }) => state === "survived" && isMeanwhile(at));
  if (command) return { what: "ended the command", at: command.at };
  const at = modelCalls.find((call) => outlivedCancel(call, cancel) && isMeanwhile(call.endedAt))?.endedAt;
  return at && { what: "let the model finish", at };
}

/** Whether the cancel was timed by the turn's first output, rather than by its prompt. */
const isTimedByOutput = ({ turn, cancel }: Trial): boolean =>
  (turn.firstOutputAt?.event ?? Number.POSITIVE_INFINITY) < cancel.at.event;

function marginOver(trial: Trial): number {
  const span = spanOf(trial.turn, isTimedByOutput(trial));
  return Math.max(span * CONTROL_RATIO, span + PATIENCE.controlLead);
}
