import { defineRule } from "../../judge/engine/rule.js";
import { agentInfoIn } from "../../protocol/handshake.js";
import { spec } from "../../protocol/sources.js";
import { stringAt } from "../../support/json.js";

export default defineRule({
  id: "handshake/agent-info",
  severity: "warning",
  summary: "initialize gives the agent's name and version",
  harm: "The client cannot show which agent and version it runs.",
  rank: "cosmetic",
  fix: 'Add "agentInfo": { "name": …, "version": … } to the result of initialize.',
  inV2: { fix: "Give `info` a name and a version that are not empty.", keyword: "MUST", severity: "error" },
  source: spec("initialization#implementation-information"),
  keyword: "SHOULD",
  covers: ["INIT-004"],
  unexercised: "initialize gave no valid result",
  create: ({ report, pass }) => ({
    settled({ method, result, resultInvalid, connection }) {
      if (
        method !== "initialize" ||
        result?.protocolVersion !== connection.version ||
        resultInvalid ||
        connection.otherVersion
      )
        return;
      if (stringAt(agentInfoIn(result), "name") && stringAt(agentInfoIn(result), "version")) pass();
      else
        report({
          subject: "agentInfo",
          message: "The result of initialize does not give the agent's name and version.",
        });
    },
  }),
});
