import { defineRule } from "../../judge/engine/rule.js";
import { isOn } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { objectsAt } from "../../support/json.js";
import { show } from "../../support/text.js";
import { onSettings } from "../helpers.js";

export default defineRule({
  id: "config/boolean-option",
  severity: "error",
  summary: "Boolean options go only to a client that asks for them",
  harm: "The client cannot show the option, and may drop the others with it.",
  rank: "broken",
  fix: "Offer a select with two values unless clientCapabilities.session.configOptions.boolean is present.",
  protocolVersion: 1,
  source: spec("session-config-options#boolean-config-options"),
  keyword: "MUST",
  covers: ["CONFIG-003"],
  unexercised: "the agent gave no valid config options to a client without boolean ones",
  create: ({ report, pass, conversation }) =>
    onSettings((state) => {
      const { offered } = conversation.connection;
      if (!offered || isOn(offered, "session.configOptions.boolean")) return;
      for (const { type, id } of objectsAt(state, "configOptions")) {
        if (type === "boolean")
          report({
            subject: typeof id === "string" ? id : show(id),
            message: `The option ${show(id)} is a boolean, which the client did not ask for.`,
          });
        else pass();
      }
    }),
});
