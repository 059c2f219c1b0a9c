import type { ShownTrial, TrialState } from "./data.js";

interface Look {
  name: string;
  tone: "error" | "warning" | "dim" | "pass";
  /** States differ in shape as well as colour. */
  shape: "cross" | "bar" | "diamond" | "square" | "triangle" | "wedge" | "ring" | "dot";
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
  raced: { name: "raced", tone: "dim", shape: "ring", meaning: "the turn may have ended before the cancel arrived" },
  unawaited: { name: "not awaited", tone: "dim", shape: "bar", meaning: "the client left before an answer was due" },
  ok: { name: "cancelled", tone: "pass", shape: "dot", meaning: "the right answer" },
};

const MILDEST_FIRST = Object.keys(TRIAL_STATES).reverse();

export const gravityOf = ({ state }: ShownTrial): number => MILDEST_FIRST.indexOf(state);
