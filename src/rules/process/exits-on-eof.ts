import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { showTime } from "../../support/text.js";

export default defineRule({
  id: "process/exits-on-eof",
  severity: "warning",
  summary: "The agent exits when its stdin is closed",
  harm: "The agent stays in memory after the user has closed the window.",
  rank: "nuisance",
  fix: "At the end of stdin, abort running turns, stop MCP servers and other children, and exit.",
  source: spec("transports#stdio"),
  covers: ["SHUTDOWN-001"],
  unexercised: "the agent was never given its full time after stdin was closed",
  create: ({ report, pass, here, conversation }) => ({
    observation(event) {
      const { stdinClosedAt, signalledAt } = conversation.connection;
      if (!stdinClosedAt || signalledAt) return;
      if (event.event === "exit") pass();
      if (event.event !== "timeout" || event.id !== undefined || event.shortened) return;
      report({
        subject: "stdin",
        message: `The agent was still running ${showTime(event.waitedMs)} after its stdin was closed.`,
        evidence: [stdinClosedAt, here()],
      });
    },
  }),
});
