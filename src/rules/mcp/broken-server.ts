import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { PATIENCE } from "../../session/patience.js";
import { showTime } from "../../support/text.js";

/** A third of the wait leaves time for the rest of session/new, even if both bad servers are awaited in turn. */
const fixWithin = (waitMs: number): string =>
  `Connect to servers side by side, in the background or with a deadline of ${showTime(waitMs / 3)}, and go on without those that fail. session/new has ${showTime(waitMs)} in all.`;

export default defineRule({
  id: "mcp/broken-server",
  severity: "warning",
  summary: "A broken or silent MCP server neither fails nor stalls session/new",
  harm: "One broken MCP server keeps the user from opening a session.",
  rank: "broken",
  fix: fixWithin(PATIENCE.silentServer),
  source: spec("session-setup#mcp-servers"),
  explains: ["process/crash"],
  unexercised: "no session with a broken MCP server could be judged",
  create: ({ report, pass }) => ({
    settled(request) {
      const { mistake, ending, timeout, at, endedAt } = request;
      if (mistake !== "mcp-broken") return;
      const fault = { evidence: [at, endedAt], failed: [request] };
      if (ending === "result") pass();
      else if (ending === "timeout")
        report({
          ...fault,
          subject: "stalls",
          message: `With a silent MCP server, session/new had no reply after ${showTime(timeout?.waitedMs ?? 0)}.`,
          // A lower --timeout shortens the wait.
          fix: fixWithin(Math.min(PATIENCE.silentServer, timeout?.waitedMs ?? Infinity)),
        });
      else if (ending === "error" || ending === "exit")
        report({ ...fault, subject: "fails", message: `With a broken MCP server, session/new ${failureOf(request)}.` });
    },
  }),
});
