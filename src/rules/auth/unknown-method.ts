import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { show } from "../../support/text.js";
import { needAuthMethod } from "./offered.js";

export default defineRule({
  id: "auth/unknown-method",
  severity: "warning",
  summary: "authenticate with a method that was never offered gets an error",
  harm: "The user seems to be logged in, or logging in, when they are not.",
  rank: "misleading",
  fix: "Compare methodId with the ids in your authMethods, and answer any other with error -32602.",
  inV2: { severity: "error", keyword: "MUST" },
  source: spec("authentication#protocol-driven-authentication"),
  unexercised: "no authenticate with a method that the agent does not offer was answered",
  create: ({ report, pass, notApplicable }) => ({
    settled(request) {
      const { method, mistake, params, result, error, gaveUpAt, at, endedAt } = request;
      needAuthMethod(notApplicable, request);
      if (mistake !== "unknown-auth-method") return;
      const start = `${method} with the method ${show(params.methodId)}, which was never offered,`;
      if (error) pass();
      else if (result)
        report({
          subject: "accepted",
          message: `${start} succeeded. A client would take its user to be logged in.`,
          evidence: [at, endedAt],
        });
      else if (gaveUpAt)
        report({
          subject: "unanswered",
          message: `${start} got no reply, as if a login had begun.`,
          evidence: [at, gaveUpAt],
          failed: [request],
        });
    },
  }),
});
