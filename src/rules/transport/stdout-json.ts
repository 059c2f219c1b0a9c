import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { show } from "../../support/text.js";
import { LOST_OUTPUT } from "../explanations.js";

function hintFor(line: string): string {
  if (line.startsWith("\ufeff")) return " It starts with a byte order mark.";
  if (line.includes("\u001b")) return " It holds a terminal escape.";
  if (/^content-length:/i.test(line)) return " ACP has no Content-Length headers.";
  return line.trim() === "{" ? " A message must not be spread over several lines." : "";
}

export default defineRule({
  id: "transport/stdout-json",
  severity: "error",
  summary: "Every line of stdout is one JSON-RPC message",
  harm: "The client may drop the connection, or a message that shares the line.",
  rank: "broken",
  fix: "Write logs and banners to stderr, and each message as one line of JSON.",
  source: spec("transports#stdio"),
  explains: [...LOST_OUTPUT, "process/hang", "cancel/stop-reason"],
  keyword: "MUST",
  covers: ["TRANSPORT-001"],
  unexercised: "the agent wrote no message",
  reportsEveryFault: true,
  create: ({ report, pass, conversation }) => ({
    oddLine({ event, fault }) {
      // The start of a message that was cut off is no line.
      if (!fault || (event.unterminated && event.line.startsWith("{"))) return;
      if (fault === "blank")
        report({
          subject: "blank-line",
          harm: "A strict client logs an error for each empty line.",
          rank: "cosmetic",
          severity: "warning",
          message: "stdout holds an empty line.",
          fix: "End each message with exactly one newline.",
        });
      else if (fault === "batch")
        report({ subject: "batch", message: "A line holds a JSON array. ACP has no batches." });
      else {
        const what =
          fault === "fused"
            ? "A reply shares its line with other output"
            : "stdout holds something that is not a JSON-RPC message";
        const when = conversation.connection.stdinClosedAt ? " It came as the agent shut down." : "";
        report({
          subject: "not-a-message",
          symptom: fault === "fused" ? "beside a reply" : "own line",
          message: `${what}: ${show(event.line)}.${hintFor(event.line)}${when}`,
        });
      }
    },
    end: () => conversation.agentMessages > 0 && pass(),
  }),
});
