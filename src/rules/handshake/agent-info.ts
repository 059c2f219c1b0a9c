import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { stringAt } from "../../support/json.js";

export default defineRule({
  id: "handshake/agent-info",
  severity: "warning",
  summary: "initialize gives the agent's name and version",
  fix: 'Add "agentInfo": { "name": …, "version": … } to the result of initialize.',
  source: spec("initialization#implementation-information"),
  keyword: "SHOULD",
  covers: ["INIT-004"],
  unexercised: "initialize gave no valid v1 result",
  create: ({ report, pass }) => ({
    settled({ method, result, resultInvalid }) {
      if (method !== "initialize" || result?.protocolVersion !== 1 || resultInvalid) return;
      if (stringAt(result, "agentInfo", "name") && stringAt(result, "agentInfo", "version")) pass();
      else
        report({
          subject: "agentInfo",
          message: "The result of initialize does not give the agent's name and version.",
        });
    },
  }),
});
