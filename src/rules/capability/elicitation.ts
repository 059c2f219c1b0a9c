import { defineRule } from "../../judge/engine/rule.js";
import { isOn } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { stringAt } from "../../support/json.js";
import { clip } from "../../support/text.js";

export default defineRule({
  id: "capability/elicitation",
  severity: "error",
  summary: "Elicitation is used only in a mode that the client offered",
  harm: "The agent asks a question that the user never sees.",
  rank: "broken",
  fix: "Check clientCapabilities.elicitation for the mode first. Desktop offers only `form`.",
  inV2: { fix: "Check the client's capabilities.elicitation for the mode first." },
  source: spec("elicitation#checking-support"),
  keyword: "MUST",
  covers: ["CLIENTCAP-003"],
  unexercised: "no turn gave a stop reason to a client without elicitation",
  reportsEveryFault: true,
  create: ({ report, pass, conversation }) => ({
    agentRequest({ method, params }) {
      const { offered } = conversation.connection;
      if (method !== "elicitation/create" || !offered) return;
      const mode = clip(stringAt(params, "mode") ?? "form", 40);
      if (isOn(offered, `elicitation.${mode}`)) pass();
      else
        report({
          subject: mode,
          message: `elicitation/create was called in mode ${mode}, which the client did not offer.`,
        });
    },
    turn: ({ stopReason, connection: { offered } }) => stopReason && offered && !offered.elicitation && pass(),
  }),
});
