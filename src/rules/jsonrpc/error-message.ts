import { defineRule } from "../../judge/engine/rule.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";
import { stringAt } from "../../support/json.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "jsonrpc/error-message",
  severity: "warning",
  summary: "An error's message is one line, and not empty",
  harm: "The user sees a blank error, or a stack trace.",
  rank: "cosmetic",
  fix: "Put one sentence in `message`, and details or a stack trace in `data`.",
  source: `${JSON_RPC_SPEC}#error_object`,
  keyword: "SHOULD",
  covers: ["ERROR-001"],
  unexercised: "no response held an error with a message",
  fields: ["/error/message"],
  create: ({ report, pass }) => ({
    message({ kind, json }) {
      const text = kind === "response" ? stringAt(json, "error", "message")?.trim() : undefined;
      if (text === "") report({ subject: "empty", message: "An error has an empty message." });
      else if (text?.includes("\n"))
        report({ subject: "several-lines", message: `An error's message has several lines: ${show(text)}.` });
      else if (text) pass();
    },
  }),
});
