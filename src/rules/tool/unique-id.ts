import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "tool/unique-id",
  severity: "warning",
  summary: "A tool call id is announced once in a session",
  harm: "Two tool calls are shown as one, or one as two.",
  rank: "misleading",
  fix: "Give each call an id of its own within the session, and report changes with tool_call_update.",
  protocolVersion: 1,
  source: spec("tool-calls#creating"),
  unexercised: "no session had a second tool call announced in a turn",
  fields: ["/params/update/toolCallId"],
  create: ({ report, pass, here }) => ({
    toolCall({ call, via, known, turn }) {
      if (via !== "tool_call") return;
      if (known)
        report({
          subject: "toolCallId",
          message: `The tool call id ${show(call.id)} was announced a second time.`,
          evidence: [call.at, here()],
        });
      else if (turn && turn.session.toolCalls.size > 1) pass();
    },
  }),
});
