import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { circumstanceBefore } from "../../session/circumstances.js";
import { modelBehaved, modelSaidNothing, ranFreely } from "../../session/turn-facts.js";
import { outputOf } from "../explanations.js";
import { situationOf } from "../situations.js";

export default defineRule({
  id: "turn/empty",
  severity: "warning",
  summary: "A turn that ends normally shows the user something",
  harm: "The user sends a prompt, and gets nothing back.",
  rank: "broken",
  fix: "Send the answer as agent_message_chunk updates. If the model failed, answer the prompt with an error.",
  inV2: {
    fix: 'Send the answer as agent_message_chunk updates. If the model failed, end the turn with the stop reason "error".',
  },
  source: spec("prompt-turn"),
  explains: ["turn/text-intact"],
  faultsStopReason: () => true,
  unexercised: 'no turn that could be judged ended with "end_turn"',
  create: ({ report, pass }) => ({
    turn(turn) {
      if (turn.stopReason !== "end_turn" || !ranFreely(turn) || !modelBehaved(turn)) return;
      if (turn.outputs > 0 || turn.permissions.length > 0) return pass(situationOf(turn));
      // A slash command may have nothing to say, and so may the model.
      if (turn.prompt.startsWith("/") || modelSaidNothing(turn)) return;
      const circumstance = circumstanceBefore(turn, turn.at);
      report({
        subject: "end_turn",
        situation: situationOf(turn),
        message: `The turn${circumstance ? ` after ${circumstance.phrase}` : ""} ended with "end_turn" and no output at all.`,
        fix:
          turn.afterRestore &&
          "Make a restored session as ready as a new one: give it its model, and send its updates to this client.",
        evidence: [circumstance?.at, turn.at, turn.endedAt],
        cause: outputOf(turn),
      });
    },
  }),
});
