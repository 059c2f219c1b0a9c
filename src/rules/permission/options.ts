import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { objectsAt, stringAt } from "../../support/json.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "permission/options",
  severity: "warning",
  summary: "A permission request has options, with different ids",
  harm: "The user cannot answer a permission request, or their answer is taken for another.",
  rank: "broken",
  fix: "Offer at least allow_once and reject_once, each with an optionId of its own.",
  source: spec("tool-calls#permission-options"),
  unexercised: "no permission request with a list of options was sent",
  fields: ["/params/options"],
  create: ({ report, pass }) => ({
    agentRequest({ method, params }) {
      if (method !== "session/request_permission" || !Array.isArray(params.options)) return;
      const ids = objectsAt(params, "options").flatMap((option) => stringAt(option, "optionId") ?? []);
      if (params.options.length === 0)
        report({ subject: "empty", message: "A permission request has no options, so the user cannot answer it." });
      else if (new Set(ids).size < ids.length)
        report({ subject: "repeated-id", message: `Permission options share an id: ${show(ids)}.` });
      else pass();
    },
  }),
});
