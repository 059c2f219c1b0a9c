import { succeeded } from "../../conversation/symptoms.js";
import { spoilt } from "../../conversation/turn-damage.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";

export default defineRule({
  id: "cancel/idle",
  severity: "warning",
  summary: "A cancel with no turn running does nothing to the next turn",
  fix: "Ignore session/cancel when no turn is running; do not keep it as a flag.",
  source: spec("prompt-turn#cancellation"),
  unexercised: "no prompt followed an idle cancel",
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      if (turn.afterCancel !== "idle" || turn.cancel) return;
      const harm = spoilt(turn, conversation);
      if (harm)
        report({
          subject: "idle",
          message: `A cancel came while the session was idle, and the next prompt ${harm}.`,
          evidence: [turn.at, turn.endedAt],
        });
      else if (succeeded(turn)) pass();
    },
  }),
});
