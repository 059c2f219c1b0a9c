import { hasHabit } from "../../client/profiles/profile.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";

export default defineRule({
  id: "client/set-model",
  severity: "error",
  summary: "An agent that offers `models` takes session/set_model, which the client sends unasked",
  harm: "Every prompt fails.",
  rank: "broken",
  fix: 'Offer your models as a config option with "category": "model". If you keep `models`, serve session/set_model too.',
  protocolVersion: 1,
  isFor: hasHabit("options-again"),
  unexercised: "session/set_model was not sent, which it is only for `models` with no config options",
  fields: ["/error"],
  create: ({ report, pass }) => ({
    settled(request) {
      const { method, result, error, connection, at, endedAt } = request;
      if (method !== "session/set_model") return;
      if (result) pass();
      else if (error)
        report({
          subject: "refused",
          // Only this code is reported to be fatal.
          severity: error.code === ERROR.methodNotFound ? "error" : "warning",
          message: `${connection.client.title} sets the current model again before each prompt. session/set_model ${failureOf(request)}.`,
          evidence: [at, endedAt],
          failed: [request],
        });
    },
  }),
});
