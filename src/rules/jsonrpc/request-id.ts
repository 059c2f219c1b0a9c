import { defineRule } from "../../judge/engine/rule.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "jsonrpc/request-id",
  severity: "error",
  summary: "The agent's open requests have different ids",
  harm: "The user's answer to one request may be taken for their answer to another.",
  rank: "unsafe",
  fix: "Number the agent's requests with one counter for the whole connection.",
  source: `${JSON_RPC_SPEC}#request_object`,
  unexercised: "the agent sent no request",
  fields: ["/id"],
  create: ({ report, pass }) => ({
    agentRequest({ id, idInUse, method }) {
      if (id === null)
        report({ onlyIn: 2, subject: "null", message: `${method} has the id null, which no request may have.` });
      if (!idInUse) pass();
      else
        report({
          subject: "reused",
          message: `${method} has the id ${show(id)} of a request that is still open, so their replies cannot be told apart.`,
        });
    },
  }),
});
