import { modelBehaved, ranFreely } from "../../conversation/symptoms.js";
import { overlapped } from "../../conversation/turn-damage.js";
import type { Session } from "../../conversation/types.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { isOutput } from "../../protocol/v1/accessors.js";

export default defineRule({
  id: "turn/empty",
  severity: "warning",
  summary: "A turn that ends normally shows the user something",
  fix: "Send the answer as agent_message_chunk updates. If the model failed, answer the prompt with an error.",
  source: spec("prompt-turn"),
  unexercised: "no turn ended by itself",
  create({ report, pass, conversation }) {
    const answeredLate = new Set<Session>();
    return {
      update({ session, turn, kind }) {
        if (session && !turn && isOutput(kind)) answeredLate.add(session);
      },
      turn(turn) {
        if (turn.stopReason !== "end_turn" || !ranFreely(turn) || !modelBehaved(turn)) return;
        if (turn.outputs > 0 || turn.permissions.length > 0) return pass();
        const isExplained =
          turn.garbled ||
          turn.afterCancel ||
          answeredLate.size > 0 ||
          overlapped(conversation) ||
          turn.prompt.startsWith("/");
        if (!isExplained)
          report({
            subject: "end_turn",
            message: 'The turn ended with "end_turn" and no output at all.',
            evidence: [turn.at, turn.endedAt],
          });
      },
    };
  },
});
