import { failureOf } from "../../conversation/symptoms.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { showTime } from "../../support/text.js";

export default defineRule({
  id: "mcp/broken-server",
  severity: "warning",
  summary: "A broken or silent MCP server neither fails nor stalls session/new",
  fix: "Connect to servers side by side, in the background or with a short deadline, and go on without those that fail.",
  source: spec("session-setup#mcp-servers"),
  unexercised: "no broken MCP server was passed",
  create: ({ report, pass }) => ({
    settled(request) {
      const { probe, ending, timeout, at, endedAt } = request;
      if (probe !== "mcp-broken") return;
      const evidence = [at, endedAt];
      if (ending === "result") pass();
      else if (ending === "timeout")
        report({
          subject: "stalls",
          message: `With a silent MCP server, session/new had no reply after ${showTime(timeout?.waitedMs ?? 0)}.`,
          evidence,
        });
      else if (ending === "error" || ending === "exit")
        report({ subject: "fails", message: `With a broken MCP server, session/new ${failureOf(request)}.`, evidence });
    },
  }),
});
