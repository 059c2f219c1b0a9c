import { failureOf, modelBehaved, needsLogin, ranFreely } from "../../conversation/symptoms.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";

export default defineRule({
  id: "turn/recovers",
  severity: "warning",
  summary: "The session works after its model has failed",
  fix: "Reset the session's state on every path out of a turn, failures included.",
  source: spec("prompt-turn"),
  needsModel: true,
  unexercised: "no prompt followed a failure of the model",
  create: ({ report, pass }) => ({
    turn(turn) {
      const { previous, at, endedAt } = turn;
      if (!previous || modelBehaved(previous) || (previous.ending !== "result" && previous.ending !== "error")) return;
      // After a 401 it is right to ask for a new login.
      if (!modelBehaved(turn) || !ranFreely(turn) || (turn.error && needsLogin(turn.error))) return;
      if (turn.stopReason) pass();
      else if (turn.ending === "error")
        report({
          subject: "next-turn",
          message: `The model was well again, but the next prompt ${failureOf(turn)}.`,
          evidence: [previous.endedAt, at, endedAt],
        });
    },
  }),
});
