import { defineRule } from "../../judge/engine/rule.js";
import { isOn } from "../../protocol/accessors.js";
import { authMethodIdOf } from "../../protocol/handshake.js";
import { spec } from "../../protocol/sources.js";
import { type JsonObject, objectsAt } from "../../support/json.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "auth/terminal-method",
  severity: "error",
  summary: "A terminal login is offered only to a client that can run one",
  harm: "The user is offered a login that their client cannot run.",
  rank: "broken",
  fix: "Offer it only when clientCapabilities.auth.terminal is true.",
  inV2: { fix: "Offer it only when the client's capabilities hold auth.terminal." },
  source: spec("authentication#terminal-authentication"),
  keyword: "MUST",
  covers: ["AUTH-002"],
  unexercised: "no client without a terminal got a result of initialize",
  fields: ["/result/authMethods"],
  create: ({ report, pass }) => ({
    settled({ method, result, connection }) {
      if (
        method !== "initialize" ||
        result?.protocolVersion !== connection.version ||
        isOn(connection.offered, "auth.terminal")
      )
        return;
      // Some clients say so in `_meta`, and run what a method has under the same key.
      const isAgreed = (login: JsonObject): boolean =>
        isOn(connection.offered, "_meta.terminal-auth") && isOn(login, "_meta.terminal-auth");
      const offending = objectsAt(result, "authMethods").find((login) => login.type === "terminal" && !isAgreed(login));
      if (offending)
        report({
          subject: "terminal",
          message: `The auth method ${show(authMethodIdOf(offending))} needs a terminal, which the client did not offer.`,
        });
      else pass();
    },
  }),
});
