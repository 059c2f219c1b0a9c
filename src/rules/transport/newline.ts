import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { Excerpt } from "../../session/types.js";
import { LOST_OUTPUT } from "../explanations.js";

export default defineRule({
  id: "transport/newline",
  severity: "error",
  summary: "Every message ends with a newline",
  harm: "The client waits for the end of a message, and the user sees nothing.",
  rank: "broken",
  fix: "Write a newline after each message, then flush.",
  source: spec("transports#stdio"),
  explains: [...LOST_OUTPUT, "process/hang", "cancel/stop-reason"],
  keyword: "MUST",
  covers: ["TRANSPORT-001"],
  unexercised: "the agent wrote no message",
  create({ report, pass, here, conversation }) {
    let unfinished: Excerpt | undefined;
    return {
      oddLine({ event, fault }) {
        if (!event.unterminated || conversation.connection.signalledAt) return;
        if (!fault)
          report({
            subject: "stdout",
            message: "A message came with no newline after it, so a client would go on waiting for its end.",
          });
        else if (event.line.startsWith("{")) unfinished = here();
      },
      observation({ event }) {
        if (event === "timeout" && unfinished)
          report({
            subject: "stdout",
            message: "The agent began a line and never ended it.",
            evidence: [unfinished, here()],
            cause: [unfinished],
          });
      },
      end: () => conversation.agentMessages > 0 && pass(),
    };
  },
});
