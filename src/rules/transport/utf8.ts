import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { LOST_OUTPUT } from "../explanations.js";

export default defineRule({
  id: "transport/utf8",
  severity: "error",
  summary: "stdout is UTF-8",
  harm: "The user sees garbled text, or the client drops the message.",
  rank: "broken",
  fix: "Set the encoding of stdout to UTF-8, and decode tool output before putting it in a message.",
  source: spec("transports#stdio"),
  explains: [...LOST_OUTPUT, "process/hang", "transport/stdout-json"],
  keyword: "MUST",
  covers: ["TRANSPORT-002"],
  unexercised: "the agent wrote no message",
  create: ({ report, pass, conversation }) => ({
    oddLine({ event }) {
      const isCutOff = event.unterminated && event.line.indexOf("\ufffd") === event.line.length - 1;
      if (event.base64 && !isCutOff)
        report({ subject: "stdout", message: "A line of stdout holds bytes that are not UTF-8." });
    },
    end: () => conversation.agentMessages > 0 && pass(),
  }),
});
