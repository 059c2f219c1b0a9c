import { defineRule } from "../../judge/engine/rule.js";
import { choicesOf, optionIdOf } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import type { ClientRequest } from "../../session/types.js";
import { type JsonObject, objectsAt } from "../../support/json.js";
import { counted, show } from "../../support/text.js";
import { judgeDeclined } from "../helpers.js";

export default defineRule({
  id: "config/set-option",
  severity: "error",
  summary: "Setting an option succeeds, and returns every option with the change applied",
  harm: "The user changes an option, and it does not take, or other options vanish.",
  rank: "broken",
  fix: "Apply the value, then return the whole list of options.",
  source: spec("session-config-options#setting-a-config-option"),
  keyword: "MUST",
  covers: ["CONFIG-002"],
  unexercised: "no offered value was set and validly answered",
  create(context) {
    const optionsBefore = new WeakMap<ClientRequest, JsonObject[]>();
    return {
      request(request) {
        if (request.method === "session/set_config_option" && !request.mistake)
          optionsBefore.set(request, objectsAt(request.session?.settings, "configOptions"));
      },
      settled(request) {
        const { params, result, resultInvalid, at, endedAt } = request;
        const before = optionsBefore.get(request) ?? [];
        const option = before.find((one) => optionIdOf(one) === params.configId);
        if (
          !option ||
          resultInvalid ||
          (option.type === "select" && !choicesOf(option).includes(params.value as string))
        )
          return;
        if (!result) return judgeDeclined(context, request);
        const after = objectsAt(result, "configOptions");
        const now = after.find((one) => optionIdOf(one) === params.configId);
        const evidence = [at, endedAt];
        // Options may depend on each other, but only a change of model takes all the others away.
        const othersGone =
          after.length <= 1 &&
          before.length > 1 &&
          (option.category !== "model" || params.value === option.currentValue);
        if (!now || othersGone)
          context.report({
            subject: "incomplete",
            message: `The result holds ${after.length} of the session's ${counted(before.length, "option")}.`,
            evidence,
          });
        else if (now.currentValue === params.value) context.pass();
        else
          context.report({
            subject: "not-applied",
            message: `${show(params.configId)} was set to ${show(params.value)}, but the result says ${show(now.currentValue)}.`,
            evidence,
          });
      },
    };
  },
});
