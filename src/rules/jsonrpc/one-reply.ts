import { defineRule } from "../../judge/rule.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";
import { showTime } from "../../support/text.js";
import { hasOwnRule } from "../expectations.js";

export default defineRule({
  id: "jsonrpc/one-reply",
  severity: "error",
  summary: "Every request gets exactly one reply, also one that is unknown or wrong",
  fix: "Answer each request once. Give an unknown method error -32601, and bad parameters -32602.",
  source: `${JSON_RPC_SPEC}#response_object`,
  covers: ["EXT-001", "JSONRPC-007"],
  unexercised: "no request was answered",
  create: ({ report, pass }) => ({
    strayReply({ cause, method = "" }) {
      if (cause === "duplicate")
        report({
          subject: `${method} twice`,
          message: `${method} was answered twice.`,
          fix: "Return after the first reply, on every path.",
        });
    },
    settled(request) {
      const { ending, timeout, method, probe, at } = request;
      if (ending === "result" || ending === "error") pass();
      // Ordinary requests that go unanswered are a hang, and a prompt may just be slow.
      if (
        ending !== "timeout" ||
        !timeout ||
        timeout.answered ||
        !probe ||
        method === "session/prompt" ||
        hasOwnRule(request)
      )
        return;
      report({
        subject: "unanswered",
        message: `${method} got no reply in ${showTime(timeout.waitedMs)}.`,
        evidence: [at, timeout.at],
      });
    },
  }),
});
