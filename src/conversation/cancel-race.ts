import { showTime } from "../support/text.js";
import { speaksOfBeingBusy, succeeded } from "./symptoms.js";
import type { Cancel, Conversation, Turn } from "./types.js";

// docs/cancellation.md explains these margins.
const CONTROL_RATIO = 3;
const CONTROL_LEAD_MS = 200;
export const IGNORED_MS = 500;
const IGNORED_ONCE_MS = 2500;

export interface Trial {
  turn: Turn;
  cancel: Cancel;
  /** `raced`: it did not say `cancelled`, but may have ended before the cancel reached it. */
  outcome: "cancelled" | "wrong" | "unanswered" | "raced";
  latencyMs?: number;
  /** For a wrong answer: why it was no race. */
  proof?: string;
}

const HELD = {
  permission: "A permission request was open, so the turn could not have ended by itself.",
  model: "The model's reply was held open, so the turn could not have ended by itself.",
  command: "A command was still running, so the turn could not have ended by itself.",
};

/** Decides, for each cancelled turn of a finished trace, whether its answer can be held against the agent. */
export function trialsOf(conversation: Conversation): Trial[] {
  const trials = conversation.turns.flatMap((turn) => trialOf(turn) ?? []);
  const usesModel = conversation.turns.some((turn) => turn.modelCalls.length > 0);
  const controls = conversation.turns.filter(succeeded);
  // An agent may turn a prompt away as busy before it has read the cancel behind it.
  const suspects = trials.filter(
    ({ outcome, turn }) => outcome === "raced" && !(turn.error && speaksOfBeingBusy(turn.error)),
  );
  const blame = (group: Trial[], proof: (trial: Trial) => string): void => {
    for (const trial of group) Object.assign(trial, { outcome: "wrong", proof: trial.proof ?? proof(trial) });
  };

  const held = suspects.filter(({ turn, cancel }) => cancel.heldBy || (usesModel && turn.script?.holds));
  blame(held, ({ cancel }) => HELD[cancel.heldBy ?? "model"]);

  const ranOn = ({ latencyMs = 0, cancel }: Trial): number => latencyMs - cancel.stalledMs;
  const ignored = suspects.filter((trial) => ranOn(trial) >= IGNORED_MS && (!trial.turn.error || controls.length > 0));
  if (ignored.length > 1 || ignored.some((trial) => ranOn(trial) >= IGNORED_ONCE_MS)) {
    blame(
      ignored,
      (trial) => `It ran on for ${showTime(ranOn(trial))} after the cancel, which is ample time to read it.`,
    );
  }

  const cutShort = suspects.filter((trial) => shortestControl(trial, controls, conversation) >= marginOver(trial));
  if (cutShort.length > 1) {
    blame(cutShort, (trial) => {
      const control = showTime(shortestControl(trial, controls, conversation));
      return `It stopped after ${showTime(spanOf(trial.turn, trial))} where uncancelled turns took ${control} or more, so the cancel ended it.`;
    });
  }
  return trials;
}

function trialOf(turn: Turn): Trial | undefined {
  const { cancel, ending, endedAt } = turn;
  if (!cancel || !endedAt || turn.invalid) return undefined;
  if (ending === "timeout") return { turn, cancel, outcome: "unanswered" };
  if (ending !== "result" && ending !== "error") return undefined;
  const latencyMs = Math.round((endedAt.t - cancel.at.t) * 10) / 10;
  if (turn.stopReason === "cancelled") return { turn, cancel, latencyMs, outcome: "cancelled" };
  return turn.disturbedBy ? undefined : { turn, cancel, latencyMs, outcome: "raced" };
}

/** A turn's length from the point that the trial's cancel was timed by: its first output, or else its prompt. */
function spanOf(turn: Turn, trial: Trial): number {
  const afterOutput = (trial.turn.firstOutputAt?.event ?? Number.POSITIVE_INFINITY) < trial.cancel.at.event;
  const start = afterOutput ? (turn.firstOutputAt ?? turn.endedAt) : turn.at;
  return (turn.endedAt?.t ?? 0) - (start?.t ?? 0);
}

function marginOver(trial: Trial): number {
  const span = spanOf(trial.turn, trial);
  return Math.max(span * CONTROL_RATIO, span + CONTROL_LEAD_MS);
}

/** Zero when there is no fair control. */
function shortestControl(trial: Trial, controls: Turn[], { header }: Conversation): number {
  let fair = controls.filter((control) => control.prompt === trial.turn.prompt);
  // Another client's trace has no repeats. Other prompts serve only against a turn that produced nothing at all.
  if (fair.length === 0 && !header?.scenario && trial.turn.outputs === 0) {
    fair = controls.filter((control) => control.outputs > 0);
  }
  return fair.length === 0
    ? 0
    : fair.reduce((least, control) => Math.min(least, spanOf(control, trial)), Number.POSITIVE_INFINITY);
}
