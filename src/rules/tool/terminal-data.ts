import { defineRule } from "../../judge/engine/rule.js";
import { specV2 } from "../../protocol/sources.js";
import { isBase64 } from "../../protocol/v2/items.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "tool/terminal-data",
  severity: "error",
  protocolVersion: 2,
  summary: "Each piece of a terminal's output is base64 by itself, and none follows its exit status",
  harm: "A command's output is garbled, or lacks its end.",
  rank: "misleading",
  fix: "Encode each piece of bytes by itself, with its padding. Do not cut one long base64 text into pieces.",
  source: specV2("tool-calls"),
  explains: ["desktop/command-output"],
  keyword: "MUST",
  unexercised: "the agent sent no output of a terminal",
  create: ({ report, pass, here }) => ({
    terminal({ terminal, body, data, turn }) {
      if (data === undefined) return;
      if (!isBase64(data))
        report({
          subject: "base64",
          message: `The data of a ${body.sessionUpdate} is not base64 by itself.`,
          cause: [turn?.at],
        });
      else if (body.sessionUpdate === "terminal_output_chunk" && terminal.exitedAt)
        report({
          subject: "after-exit",
          severity: "warning",
          keyword: "SHOULD",
          message: `The terminal ${show(terminal.id)} had output after its exit status.`,
          fix: "Send the exit status when the command's pipes have closed, not when it exits.",
          evidence: [terminal.exitedAt, here()],
        });
      else pass();
    },
  }),
});
