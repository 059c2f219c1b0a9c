import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { advertises } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import { expectSuccess } from "../helpers.js";

export default defineRule({
  id: "auth/status",
  severity: "error",
  summary: "An advertised auth/status succeeds, also when nobody is logged in",
  harm: "The client cannot tell the user whether they are logged in.",
  rank: "broken",
  fix: 'Answer auth/status with a `state`, which is "unauthenticated" if a login is needed and "unknown" if you cannot tell.',
  source: spec("authentication#querying-the-status"),
  feature: "auth.status",
  unexercised: "no auth/status could be judged",
  create: (context) => ({
    settled(request) {
      const { method, mistake, error, connection, at, endedAt } = request;
      if (method !== "auth/status" || mistake || !advertises(connection.features, method)) return;
      if (error?.code !== ERROR.authRequired) return expectSuccess(context, request, "refused", "auth.status");
      context.report({
        subject: "auth-required",
        keyword: "MUST",
        message: `auth/status ${failureOf(request)}, though a client calls it to learn whether a login is needed.`,
        evidence: [at, endedAt],
        fields: ["/error/code"],
        failed: [request],
      });
    },
  }),
});
