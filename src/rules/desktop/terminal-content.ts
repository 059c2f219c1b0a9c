import { defineRule } from "../../judge/rule.js";
import { DESKTOP_GUIDE } from "../../protocol/sources.js";
import { objectsAt } from "../../support/json.js";

export default defineRule({
  id: "desktop/terminal-content",
  severity: "warning",
  summary: "No tool content is of type terminal",
  fix: "Put the command's output in text content, or in _meta.terminal_output.",
  source: DESKTOP_GUIDE,
  unexercised: "the agent made no tool call",
  create: ({ report, pass, conversation }) => ({
    toolCall({ body }) {
      if (conversation.connection.offered?.terminal) return;
      if (!objectsAt(body, "content").some(({ type }) => type === "terminal")) pass();
      else
        report({
          subject: "terminal",
          message: "A tool call holds content of type terminal, but the client has no terminal to show.",
        });
    },
  }),
});
