import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { DESKTOP_REPORTS } from "../../protocol/sources.js";

export default defineRule({
  id: "desktop/extension-requests",
  severity: "warning",
  summary: "Desktop's own _cognition.ai/* requests are served, or turned down in a way that it takes quietly",
  harm: "Desktop takes a feature that the agent merely lacks for a failure.",
  rank: "nuisance",
  fix: "Answer extension requests that you do not know with error -32601, without looking for a sessionId.",
  protocolVersion: 1,
  source: DESKTOP_REPORTS.traffic,
  covers: ["EXT-001"],
  unexercised: "no _cognition.ai/* request was answered",
  create: ({ report, pass }) => ({
    settled(request) {
      const { method, result, error, at, endedAt } = request;
      if (!method.startsWith("_cognition.ai/")) return;
      if (result || error?.code === ERROR.methodNotFound || error?.code === ERROR.invalidParams) pass();
      else if (error && !Number.isNaN(error.code))
        report({
          subject: "error-code",
          message: `${method} ${failureOf(request)}. Desktop is reported to take only -32601 and -32602 as "unsupported".`,
          evidence: [at, endedAt],
        });
    },
  }),
});
