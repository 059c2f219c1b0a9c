import type { ShownTrial, TrialState } from "./data.js";

interface Look {
  name: string;
  tone: "error" | "warning" | "dim" | "pass";
  /** States differ in shape as well as colour. */
  shape: "cross" | "bar" | "diamond" | "square" | "triangle" | "hollow" | "wedge" | "ring" | "dot";
  meaning: string;
}

/** The gravest first. */
export const TRIAL_STATES: Record<TrialState, Look> = {
  crashed: { name: "crashed", tone: "error", shape: "cross", meaning: "the agent exited after the cancel" },
  unanswered: { name: "unanswered", tone: "error", shape: "bar", meaning: "the turn did not end before the deadline" },
  invalid: { name: "invalid", tone: "error", shape: "diamond", meaning: "the answer broke the schema" },
  wrong: { name: "wrong", tone: "error", shape: "square", meaning: 'the turn did not end with "cancelled"' },
  forced: {
    name: "forced",
    tone: "warning",
    shape: "bar",
    meaning: "the answer came only after acp-check had ended the work",
  },
  slow: { name: "slow", tone: "warning", shape: "triangle", meaning: "the answer was over the budget" },
  lingering: {
    name: "work went on",
    tone: "warning",
    shape: "ring",
    meaning: "a model request or a command outlived the answer",
  },
  cited: {
    name: "led to a finding",
    tone: "warning",
    shape: "wedge",
    meaning: "the answer was not wrong, but an error or a warning cites this cancel, such as one in the next turn",
  },
  excused: {
    name: "slow, not counted",
    tone: "warning",
    shape: "hollow",
    meaning: "the answer was over the budget, but this trial is not held to that",
  },
  raced: { name: "raced", tone: "dim", shape: "ring", meaning: "the turn may have ended before the cancel arrived" },
  unawaited: { name: "not awaited", tone: "dim", shape: "bar", meaning: "the client left before an answer was due" },
  ok: { name: "cancelled", tone: "pass", shape: "dot", meaning: "the right answer" },
};

const MILDEST_FIRST = Object.keys(TRIAL_STATES).reverse();

export const toneOf = ({ state, failsRun }: ShownTrial): Look["tone"] =>
  failsRun ? "error" : TRIAL_STATES[state].tone;

export const gravityOf = (trial: ShownTrial): number =>
  MILDEST_FIRST.indexOf(trial.state) + (toneOf(trial) === "error" ? MILDEST_FIRST.length : 0);

/** The worst, or else the slowest. */
export const worstOf = (trials: ShownTrial[]): ShownTrial =>
  trials.reduce((worst, next) =>
    (gravityOf(next) - gravityOf(worst) || (next.latencyMs ?? 0) - (worst.latencyMs ?? 0)) > 0 ? next : worst,
  );
