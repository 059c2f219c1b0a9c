import { permissionWithheld, succeeded } from "../../conversation/symptoms.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";

export default defineRule({
  id: "turn/plan",
  severity: "warning",
  summary: "A plan that the model makes reaches the client as a plan",
  fix: "When the model calls your plan or to-do tool, send its entries as a `plan` update.",
  source: spec("agent-plan"),
  unexercised: "the agent made no plan",
  create: ({ report, pass }) => ({
    turn(turn) {
      const call = turn.modelCalls.find(({ calls }) => calls?.includes("plan"));
      if (turn.plans > 0) return pass();
      const wentThrough = !permissionWithheld(turn) && turn.toolCalls.every(({ status }) => status !== "failed");
      if (call && wentThrough && succeeded(turn) && !turn.garbled)
        report({
          subject: "plan",
          message: "The model made a plan, but no plan update was sent.",
          evidence: [call.at, turn.endedAt],
        });
    },
  }),
});
