import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { isOtherClient } from "../desktop/only.js";

export default defineRule({
  id: "capability/terminal",
  severity: "error",
  summary: "terminal/* is called only where the client offered it",
  harm: "A command that is sent to the client's terminal never runs.",
  rank: "broken",
  fix: "Check clientCapabilities.terminal. Without it, run the command yourself and report its output in tool_call_update.",
  protocolVersion: 1,
  source: spec("terminals#checking-support"),
  keyword: "MUST",
  isFor: isOtherClient,
  twin: "a terminal is used unoffered",
  unexercised: "the agent was not seen to run a command without a terminal",
  fields: ["/method"],
  create: ({ report, pass, conversation }) => ({
    agentRequest({ method }) {
      const { offered } = conversation.connection;
      if (method.startsWith("terminal/") && offered && !offered.terminal)
        report({ subject: "terminal", message: `${method} was called, but the client offered no terminal.` });
    },
    turn({ toolCalls, effects, connection: { offered } }) {
      const ranCommand =
        toolCalls.some(({ kind, status }) => kind === "execute" && status === "completed") ||
        effects.some(({ cwd }) => cwd);
      if (ranCommand && offered && !offered.terminal) pass();
    },
  }),
});
