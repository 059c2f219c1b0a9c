import { succeeded } from "../../conversation/symptoms.js";
import { spoilt } from "../../conversation/turn-damage.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";

export default defineRule({
  id: "cancel/next-turn",
  severity: "warning",
  summary: "The session works after a cancelled turn",
  fix: "Give each turn an abort signal of its own, and keep the session when a turn is cancelled.",
  source: spec("prompt-turn#cancellation"),
  unexercised: "no prompt followed a cancelled turn",
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      const { previous, at, endedAt } = turn;
      if (turn.afterCancel !== "turn" || turn.cancel || !previous?.cancel) return;
      const harm = spoilt(turn, conversation);
      if (harm)
        report({
          subject: "next-prompt",
          message: `The prompt after a cancelled turn ${harm}.`,
          evidence: [previous.cancel.at, previous.endedAt, at, endedAt],
        });
      else if (succeeded(turn) && previous.stopReason === "cancelled") pass();
    },
  }),
});
