import { defineRule } from "../../judge/engine/rule.js";
import { mcpSpec } from "../../protocol/sources.js";
import { onLaterLooks } from "./looks.js";

export default defineRule({
  id: "mcp/cancel",
  severity: "note",
  summary: "A cancel is passed on to an MCP server that is at work on a call",
  harm: "An MCP tool finishes its work after the user pressed Stop.",
  rank: "unsafe",
  fix: "When a turn is cancelled, send notifications/cancelled with the `requestId` of each open MCP call, and stop waiting for it.",
  source: mcpSpec("basic/utilities/cancellation"),
  needsModel: true,
  unexercised: "no MCP call was open at a cancel",
  create: ({ report, pass, here, conversation }) =>
    onLaterLooks(({ gotCancel }) => {
      const turn = conversation.turns.at(-1);
      if (!turn?.cancel || gotCancel === undefined) return;
      if (gotCancel) pass();
      else
        report({
          subject: "not-told",
          message: "The turn was cancelled during an MCP call, but the server was not told, and finished its work.",
          evidence: [turn.cancel.at, turn.endedAt, here()],
        });
    }),
});
