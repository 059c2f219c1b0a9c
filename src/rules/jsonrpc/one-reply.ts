import { defineRule } from "../../judge/engine/rule.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";
import { wasAnswered } from "../../session/turn-facts.js";
import { showTime } from "../../support/text.js";
import { isHang, severityOfFailure } from "../helpers.js";

export default defineRule({
  id: "jsonrpc/one-reply",
  severity: "error",
  summary: "Every request gets exactly one reply, also one that is unknown or wrong",
  harm: "The client waits for ever for a reply, or gets two that may disagree.",
  rank: "broken",
  fix: "Answer each request once. Give an unknown method error -32601, and bad parameters -32602.",
  source: `${JSON_RPC_SPEC}#response_object`,
  explains: ["process/hang"],
  keyword: "MUST",
  covers: ["EXT-001", "JSONRPC-007"],
  unexercised: "no request was answered in time",
  fields: ["/id"],
  create: ({ report, pass, conversation }) => ({
    strayReply({ cause, method = "" }) {
      if (cause === "duplicate")
        report({
          subject: `${method} twice`,
          message: `${method} was answered twice.`,
          fix: "Return after the first reply, on every path.",
        });
    },
    settled(request) {
      const { ending, timeout, method, mistake, probe, at } = request;
      if (wasAnswered(request)) return pass();
      // An agent that passes over such a request in silence needs another fix than one that is stuck.
      const isUnusual = method !== "session/prompt" && (mistake ?? probe ?? method.startsWith("_"));
      if (ending !== "timeout" || !timeout || timeout.answered || !isUnusual || !isHang(request, conversation)) return;
      report({
        subject: "unanswered",
        severity: severityOfFailure(request),
        message: `${method} got no reply in ${showTime(timeout.waitedMs)}.`,
        evidence: [at, timeout.at],
        failed: [request],
      });
    },
  }),
});
