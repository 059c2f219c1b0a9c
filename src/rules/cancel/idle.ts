import { harmTo } from "../../judge/diagnosis/turn-damage.js";
import { defineRule } from "../../judge/engine/rule.js";
import { TURN_END_FIELDS } from "../../protocol/pointers.js";
import { spec } from "../../protocol/sources.js";
import { succeeded } from "../../session/turn-facts.js";
import { BROKEN_TURN } from "../explanations.js";

export default defineRule({
  id: "cancel/idle",
  severity: "warning",
  summary: "A cancel with no turn running does nothing to the next turn",
  harm: "A Stop that comes just too late spoils the user's next prompt.",
  rank: "broken",
  fix: "Ignore session/cancel when no turn is running; do not keep it as a flag.",
  source: spec("prompt-turn#cancellation"),
  explains: BROKEN_TURN,
  unexercised: "no prompt after an idle cancel could be judged",
  fields: TURN_END_FIELDS,
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      if (turn.afterCancel !== "idle" || turn.cancel) return;
      const harm = harmTo(turn, conversation);
      if (harm)
        report({
          subject: "idle",
          message: `A cancel came while the session was idle, and the next prompt ${harm}.`,
          evidence: [turn.at, turn.endedAt],
          failed: [turn],
        });
      else if (succeeded(turn)) pass();
    },
  }),
});
