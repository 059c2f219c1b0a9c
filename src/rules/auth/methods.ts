import { needsLogin } from "../../judge/diagnosis/agent-words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { authMethodIdOf } from "../../protocol/handshake.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";
import { objectsAt } from "../../support/json.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "auth/methods",
  severity: "warning",
  summary: "Auth methods have different ids, and an agent that demands a login offers one",
  harm: "The user cannot log in, or not in the way that they chose.",
  rank: "broken",
  fix: "List each way to log in once in `authMethods`.",
  source: spec("authentication#advertising-authentication"),
  covers: ["AUTH-001", "AUTH-005"],
  unexercised: "no session/new after initialize could be judged",
  fields: ["/result/authMethods"],
  create: ({ report, pass }) => ({
    settled({ method, result, error, connection }) {
      const ids = objectsAt(connection.initializeResult, "authMethods").map(authMethodIdOf);
      if (method === "initialize" && new Set(ids).size < ids.length)
        report({ subject: "repeated-id", message: `Auth methods share an id: ${show(ids)}.` });
      for (const login of method === "initialize" ? objectsAt(result, "authMethods") : []) {
        const names = objectsAt(login, "env").map(({ name }) => name);
        if (new Set(names).size < names.length)
          report({
            onlyIn: 2,
            subject: "repeated-env",
            message: `A terminal login sets a variable twice: ${show(names)}.`,
            fix: "Name each variable in `env` once.",
          });
      }
      if (method !== "session/new" || !connection.initializeResult) return;
      if (result || ids.length > 0) pass();
      else if (error?.code === ERROR.authRequired && needsLogin(error))
        report({
          subject: "none-offered",
          message: "The agent demands a login, but offers this client no auth method.",
        });
    },
  }),
});
