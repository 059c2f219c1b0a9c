import { wordsOf } from "../../judge/diagnosis/agent-words.js";
import { harmTo } from "../../judge/diagnosis/turn-damage.js";
import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { succeeded } from "../../session/turn-facts.js";
import { BROKEN_TURN } from "../explanations.js";

const CLOSE_CALLS =
  "When a turn is cancelled, give each of the model's tool calls a result in the history, or take the calls out of it.";

export default defineRule({
  id: "cancel/next-turn",
  severity: "warning",
  summary: "The session works after a cancelled turn",
  harm: "After a Stop, the user's next prompt does not work.",
  rank: "broken",
  fix: "Give each turn an abort signal of its own. When a turn is cancelled, close its model's stream, and keep the session.",
  source: spec("prompt-turn#cancellation"),
  explains: BROKEN_TURN,
  unexercised: "no prompt after a turn that ended as cancelled could be judged",
  fields: ["/error"],
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      const { previous, at, endedAt } = turn;
      if (turn.afterCancel !== "turn" || turn.cancel || !previous?.cancel) return;
      const harm = harmTo(turn, conversation);
      const lastCall = previous.modelCalls.at(-1);
      const leftCalls = lastCall?.calls && turn.error && /tool.?(results?|calls?|use)/i.test(wordsOf(turn.error));
      if (harm)
        report({
          subject: "next-prompt",
          message: `The prompt after a cancelled turn ${harm}.`,
          fix: leftCalls ? CLOSE_CALLS : undefined,
          evidence: [previous.cancel.at, previous.endedAt, at, endedAt],
          failed: [turn],
        });
      else if (succeeded(turn) && previous.stopReason === "cancelled") pass();
    },
  }),
});
