import { defineRule } from "../../judge/engine/rule.js";
import { mcpSpec } from "../../protocol/sources.js";
import { followedCalls } from "../../session/followed-calls.js";
import { marksIn } from "../../trace/marks.js";

export default defineRule({
  id: "mcp/tool-error",
  severity: "note",
  summary: "An MCP call whose result has isError is shown as failed",
  harm: "An MCP call that failed looks as if it had worked.",
  rank: "misleading",
  fix: 'Report the call as "failed" when its result has `isError`, so that the user sees that something went wrong.',
  source: mcpSpec("server/tools#error-handling"),
  needsModel: true,
  unexercised: "no MCP call that failed got a last status",
  fields: ["/params/update/status"],
  create({ report, pass }) {
    const failed = new Set<string>();
    return {
      observation(event) {
        for (const query of (event.event === "mcp" && event.failed) || []) failed.add(query);
      },
      turn(turn) {
        for (const { input, toolCall, evidence } of followedCalls(turn)) {
          if (!marksIn(input).some((query) => failed.has(query))) continue;
          if (toolCall?.status === "failed") pass();
          if (toolCall?.status === "completed")
            report({
              subject: "completed",
              message: 'An MCP tool answered with isError, and its call was shown as "completed".',
              evidence,
            });
        }
      },
    };
  },
});
