import { actionBehind, damageTo } from "../../judge/diagnosis/turn-damage.js";
import { defineRule } from "../../judge/engine/rule.js";
import { TURN_END_FIELDS } from "../../protocol/pointers.js";
import { spec } from "../../protocol/sources.js";
import { wasSentDuring } from "../../session/client-actions.js";
import { succeeded } from "../../session/turn-facts.js";
import { BROKEN_TURN } from "../explanations.js";

export default defineRule({
  id: "cancel/other-session",
  severity: "warning",
  summary: "Cancelling one session leaves another's turn running",
  harm: "Stop in one conversation ends the work in another.",
  rank: "broken",
  fix: "Look up the session that the cancel names, and abort only its turn.",
  source: spec("prompt-turn#cancellation"),
  explains: BROKEN_TURN,
  unexercised: "no turn during which another session was cancelled could be judged",
  fields: TURN_END_FIELDS,
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      if (!wasSentDuring(turn, "session/cancel", true)) return;
      const damage = damageTo(turn, conversation);
      const cancel = damage ? actionBehind(turn, conversation) : undefined;
      if (cancel?.method === "session/cancel")
        report({
          subject: "other-session",
          message: `Another session was cancelled, and this one's turn ${damage}.`,
          evidence: [turn.at, cancel.at, turn.endedAt],
          failed: [turn],
        });
      else if (!damage && succeeded(turn)) pass();
    },
  }),
});
