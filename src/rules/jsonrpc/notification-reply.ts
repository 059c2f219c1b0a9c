import { defineRule } from "../../judge/engine/rule.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";

export default defineRule({
  id: "jsonrpc/notification-reply",
  severity: "error",
  summary: "A notification gets no reply",
  harm: "The client gets a reply to nothing, and logs an error.",
  rank: "cosmetic",
  fix: "Send nothing back for a message that has no id, even if its method is unknown.",
  source: `${JSON_RPC_SPEC}#notification`,
  keyword: "MUST",
  covers: ["JSONRPC-003"],
  unexercised: "nothing was answered after a cancel of a turn, or after an unknown notification",
  create: ({ report, pass }) => ({
    strayReply({ cause, method }) {
      if (cause === "notification") report({ subject: "reply", message: `The notification ${method} was answered.` });
    },
    settled: ({ follows, result, error }) => follows === "unknown-notification" && (result || error) && pass(),
    turn: ({ cancel, stopReason }) => cancel && stopReason && pass(),
  }),
});
