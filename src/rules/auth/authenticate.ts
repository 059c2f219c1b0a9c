import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";
import { needAuthMethod } from "./offered.js";

export default defineRule({
  id: "auth/authenticate",
  severity: "error",
  summary: "After authenticate succeeds, session/new does not demand a login",
  harm: "The user logs in, and is asked to log in again.",
  rank: "broken",
  fix: "Fail authenticate if the login did not work; otherwise remember it.",
  inV2: { fix: "Fail auth/login if the login did not work; otherwise remember it." },
  source: spec("authentication#protocol-driven-authentication"),
  covers: ["AUTH-003"],
  unexercised: "no session was opened after authenticate, which needs --auth-method",
  create: ({ report, pass, notApplicable }) => ({
    settled(request) {
      const { method, result, error, connection } = request;
      needAuthMethod(notApplicable, request);
      if (method !== "session/new" || !connection.authenticated) return;
      if (result) pass();
      else if (error?.code === ERROR.authRequired)
        report({
          subject: "session/new",
          message: "The login succeeded, yet session/new still demands a login.",
          failed: [request],
        });
    },
  }),
});
