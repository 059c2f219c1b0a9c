import { defineRule } from "../../judge/engine/rule.js";
import { NO_STOP_REASON } from "../../protocol/methods.js";
import { TURN_END_FIELDS } from "../../protocol/pointers.js";
import { spec } from "../../protocol/sources.js";
import { modelEndingOf } from "../../session/model-endings.js";
import { mayStopAtRefusal, ranFreely } from "../../session/turn-facts.js";
import { show } from "../../support/text.js";
import { inV1 } from "../helpers.js";

export default defineRule({
  id: "turn/stop-reason",
  severity: "warning",
  summary: "The stop reason fits what happened",
  harm: "The user is given the wrong reason for the end of a turn.",
  rank: "misleading",
  fix: 'Keep "cancelled" for session/cancel. A turn that ends for another reason, such as a rejected tool, is "end_turn".',
  source: spec("prompt-turn#stop-reasons"),
  covers: ["PROMPT-001"],
  faultsStopReason: () => true,
  unexercised: "no turn that was let run gave a stop reason that could be checked",
  fields: TURN_END_FIELDS,
  create: ({ report, pass }) => ({
    turn(turn) {
      const { stopReason, permissions, modelCalls, at, endedAt } = turn;
      if (!stopReason || !ranFreely(turn) || permissions.some(({ answer }) => answer === "cancelled")) return;
      const evidence = [at, permissions.at(-1)?.answeredAt, endedAt];
      if (stopReason === NO_STOP_REASON && turn.receipt)
        report({
          subject: stopReason,
          keyword: "SHOULD",
          message: "The idle that ended the turn gave no stop reason.",
          evidence,
          fix: 'Add a "stopReason" to each idle that ends work.',
        });
      else if (stopReason === "cancelled" && mayStopAtRefusal(turn)) pass();
      else if (stopReason === "cancelled" && modelEndingOf(turn)?.expected === "an error")
        report({
          subject: "cancelled",
          variant: "model-error",
          symptom: "cancelled for a failure of the model",
          message: `The model ${modelEndingOf(turn)?.description}, and the turn ended with "cancelled", though no cancel was sent for it.`,
          evidence: [at, modelCalls.at(-1)?.at, endedAt],
          harm: "The model fails, and the user is shown that they stopped the turn.",
          fix: `Keep "cancelled" for session/cancel. When the model fails or breaks off, ${inV1(turn, "answer the prompt with a JSON-RPC error") ?? 'give "error" and an `error` object'}.`,
        });
      else if (stopReason === "cancelled")
        report({
          subject: "cancelled",
          message: 'The turn ended with "cancelled", though no cancel was sent for it.',
          evidence,
        });
      else if (stopReason !== "end_turn" && modelCalls.length === 1 && modelCalls[0]?.serves === "text") {
        report({
          subject: stopReason,
          message: `The model finished its answer, but the turn ended with ${show(stopReason)}.`,
          evidence,
          fix: 'Give "end_turn" when the model finishes.',
        });
      } else if (modelEndingOf(turn)?.right ?? stopReason === "end_turn") pass();
    },
  }),
});
