import { needsLogin, wordsOf } from "../../judge/diagnosis/agent-words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";
import { modelBehaved } from "../../session/turn-facts.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "auth/required-code",
  severity: "warning",
  summary: "Being logged out gives error -32000",
  harm: "A user who is logged out sees an error, and is not offered a login.",
  rank: "broken",
  fix: "Answer with error -32000, which tells a client to offer a login.",
  source: spec("authentication"),
  unexercised: "no plain session/new or prompt asked for a login",
  fields: ["/error/code"],
  create: ({ report, pass, notExercised }) => ({
    end({ failures }) {
      for (const { method, error, turn, mistake, at, endedAt, connection } of failures) {
        const opensWork = method === "session/new" || (turn !== undefined && modelBehaved(turn));
        if (!error || !opensWork || mistake || !needsLogin(error)) continue;
        if (error.code === ERROR.authRequired) {
          pass();
          continue;
        }
        // Only a client that went on to log in bears the agent's words out.
        const loggedIn = (connection.authenticatedAt?.event ?? 0) > at.event;
        if (!loggedIn) notExercised("only the agent's words say that it wanted a login");
        report({
          subject: "code",
          severity: loggedIn ? "warning" : "note",
          message: `${method} said ${show(wordsOf(error))}, but with error ${error.code}.`,
          evidence: [at, endedAt],
          cause: [at],
        });
      }
    },
  }),
});
