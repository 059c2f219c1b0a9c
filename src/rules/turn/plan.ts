import { permissionWithheld, succeeded } from "../../conversation/turn-facts.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { outputOf } from "../explanations.js";

export default defineRule({
  id: "turn/plan",
  severity: "warning",
  summary: "A plan that the model makes reaches the client as a plan",
  fix: "When the model calls your plan or to-do tool, send its entries as a `plan` update.",
  source: spec("agent-plan"),
  keyword: "SHOULD",
  unexercised: "no plan was sent, and none that the model made went through",
  create: ({ report, pass }) => ({
    turn(turn) {
      const call = turn.modelCalls.find(({ calls }) => calls?.includes("plan"));
      if (turn.plans > 0) return pass();
      const wentThrough = !permissionWithheld(turn) && turn.toolCalls.every(({ status }) => status !== "failed");
      if (call && wentThrough && succeeded(turn))
        report({
          subject: "plan",
          message: "The model made a plan, but no plan update was sent.",
          evidence: [call.at, turn.endedAt],
          cause: outputOf(turn),
        });
    },
  }),
});
