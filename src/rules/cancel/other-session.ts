import { succeeded } from "../../conversation/symptoms.js";
import { damageTo } from "../../conversation/turn-damage.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";

export default defineRule({
  id: "cancel/other-session",
  severity: "warning",
  summary: "Cancelling one session leaves another's turn running",
  fix: "Look up the session that the cancel names, and abort only its turn.",
  source: spec("prompt-turn#cancellation"),
  unexercised: "no session was cancelled during another's turn",
  create: ({ report, pass }) => ({
    turn(turn) {
      if (!turn.alongside.has("other session/cancel")) return;
      const damage = damageTo(turn);
      if (damage)
        report({
          subject: "other-session",
          message: `Another session was cancelled, and this one's turn ${damage}.`,
          evidence: [turn.at, turn.endedAt],
        });
      else if (succeeded(turn)) pass();
    },
  }),
});
