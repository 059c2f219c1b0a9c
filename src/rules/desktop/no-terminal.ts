import { defineRule } from "../../judge/engine/rule.js";
import { DESKTOP_GUIDE } from "../../protocol/sources.js";

export default defineRule({
  id: "desktop/no-terminal",
  severity: "error",
  summary: "No terminal/* request is sent, since Desktop offers no terminal",
  harm: "A command that is sent to the client's terminal never runs.",
  rank: "broken",
  fix: "Check clientCapabilities.terminal. Without it, run the command yourself and report its output in tool_call_update.",
  protocolVersion: 1,
  source: DESKTOP_GUIDE,
  covers: ["CLIENTCAP-002"],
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
