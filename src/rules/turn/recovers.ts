import { hung } from "../../judge/diagnosis/diagnosis.js";
import { failedOnItsOwn } from "../../judge/diagnosis/turn-damage.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { isLockedOut, modelBehaved, wasAnswered, wasLeftAlone } from "../../session/turn-facts.js";
import { BROKEN_TURN } from "../explanations.js";

export default defineRule({
  id: "turn/recovers",
  severity: "warning",
  summary: "The session works after its model has failed",
  harm: "After one failure of the model, the conversation is of no more use.",
  rank: "broken",
  fix: "Reset the session's state on every path out of a turn, failures included.",
  source: spec("prompt-turn"),
  explains: BROKEN_TURN,
  needsModel: true,
  unexercised: "no prompt after a failure of the model could be judged",
  fields: ["/error"],
  create: ({ report, pass, notExercised, conversation }) => ({
    turn(turn) {
      const { previous, at, endedAt } = turn;
      if (!previous || modelBehaved(previous) || !wasAnswered(previous) || !modelBehaved(turn) || !wasLeftAlone(turn))
        return;
      if (turn.stopReason) pass();
      else if (turn.error && isLockedOut(turn))
        notExercised("the agent stopped asking its model once that had turned it away, as it may");
      else if (failedOnItsOwn(turn, conversation) || hung(turn, conversation))
        report({
          subject: "next-turn",
          message: `The model was well again, but the next prompt ${failureOf(turn)}.`,
          evidence: [previous.endedAt, at, endedAt],
          failed: [turn],
        });
    },
  }),
});
