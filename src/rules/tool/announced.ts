import type { ToolCall } from "../../conversation/types.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "tool/announced",
  severity: "warning",
  summary: "A tool call is announced before it is updated or asked about",
  fix: "Send a tool_call with the id first, and use the same id in its updates and its permission request.",
  source: spec("tool-calls#creating"),
  unexercised: "no tool call was updated or asked about",
  create({ report, pass, conversation }) {
    const reported = new Set<ToolCall>();
    return {
      toolCall({ call, via, known, turn }) {
        if (via === "tool_call") return;
        if (known) return pass();
        // The announcement may have been unreadable, or have come before the trace starts.
        if (turn?.garbled || !conversation.connection.offered || reported.has(call)) return;
        reported.add(call);
        report({
          subject: via,
          message: `A ${via === "permission" ? "permission request" : via} names the call ${show(call.id)}, which no tool_call announced.`,
        });
      },
    };
  },
});
