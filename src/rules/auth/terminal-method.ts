import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { isOn } from "../../protocol/v1/accessors.js";
import { objectsAt } from "../../support/json.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "auth/terminal-method",
  severity: "error",
  summary: "A terminal login is offered only to a client that can run one",
  fix: "Offer it only when clientCapabilities.auth.terminal is true.",
  source: spec("authentication#terminal-authentication"),
  keyword: "MUST",
  covers: ["AUTH-002"],
  unexercised: "no client without a terminal got a v1 result of initialize",
  create: ({ report, pass }) => ({
    settled({ method, result, connection }) {
      if (method !== "initialize" || result?.protocolVersion !== 1 || isOn(connection.offered, "auth.terminal")) return;
      const offending = objectsAt(result, "authMethods").find(({ type }) => type === "terminal");
      if (offending)
        report({
          subject: "terminal",
          message: `The auth method ${show(offending.id)} needs a terminal, which the client did not offer.`,
        });
      else pass();
    },
  }),
});
