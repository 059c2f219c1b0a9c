import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { ToolCall } from "../../session/types.js";
import { show } from "../../support/text.js";
import { outputOf } from "../explanations.js";

export default defineRule({
  id: "tool/announced",
  severity: "warning",
  summary: "A tool call is announced before it is updated or asked about",
  harm: "The client may drop the tool call, so the user does not see what is done.",
  rank: "misleading",
  fix: "Send a tool_call with the id first, and use the same id in its updates and its permission request.",
  protocolVersion: 1,
  source: spec("tool-calls#creating"),
  keyword: "SHOULD",
  unexercised: "no announced tool call was updated or asked about",
  fields: ["/params/update/toolCallId", "/params/toolCall/toolCallId"],
  create({ report, pass, conversation }) {
    const reported = new Set<ToolCall>();
    return {
      toolCall({ call, via, known, turn }) {
        if (via === "tool_call") return;
        if (known) return pass();
        // The announcement may have come before the trace starts.
        if (!conversation.connection.offered || reported.has(call)) return;
        reported.add(call);
        report({
          subject: via,
          message: `A ${via === "permission" ? "permission request" : via} names the call ${show(call.id)}, which no tool_call announced.`,
          cause: turn && outputOf(turn),
        });
      },
    };
  },
});
