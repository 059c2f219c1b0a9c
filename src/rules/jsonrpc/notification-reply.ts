import { defineRule } from "../../judge/rule.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";

export default defineRule({
  id: "jsonrpc/notification-reply",
  severity: "error",
  summary: "A notification gets no reply",
  fix: "Send nothing back for a message that has no id, even if its method is unknown.",
  source: `${JSON_RPC_SPEC}#notification`,
  covers: ["JSONRPC-003"],
  unexercised: "no notification was sent",
  create: ({ report, pass }) => ({
    strayReply({ cause, method }) {
      if (cause === "notification") report({ subject: "reply", message: `The notification ${method} was answered.` });
    },
    settled: ({ probe, result, error }) => probe === "after-unknown-notification" && (result || error) && pass(),
    turn: ({ cancel, stopReason }) => cancel && stopReason && pass(),
  }),
});
