import { defineRule } from "../../judge/engine/rule.js";
import { DESKTOP_GUIDE } from "../../protocol/sources.js";
import type { Excerpt } from "../../session/types.js";
import { dig, objectsAt } from "../../support/json.js";

export default defineRule({
  id: "desktop/terminal-content",
  severity: "warning",
  summary: "No tool content is of type terminal, unless the agent feeds it through _meta",
  harm: "The user sees nothing where a command's output should be.",
  rank: "misleading",
  fix: "Put the command's output in text content, or in _meta.terminal_output.",
  protocolVersion: 1,
  source: DESKTOP_GUIDE,
  unexercised: "no tool call of a known session was shown to a client without a terminal",
  fields: ["/params/update/content"],
  create({ report, pass, notExercised, here, conversation }) {
    const fault = {
      subject: "terminal",
      message: "A tool call holds content of type terminal, but the client has no terminal to show.",
    };
    // Desktop is reported to show a terminal of the agent's own, which terminal_info opens and terminal_output fills.
    let opened: { id: unknown; at: Excerpt } | undefined;
    let leftEmpty: Excerpt | undefined;
    let wasFed = false;
    return {
      toolCall({ body }) {
        if (conversation.connection.offered?.terminal) return;
        wasFed ||= dig(body, "_meta", "terminal_output") !== undefined;
        const holdsTerminal = objectsAt(body, "content").some(({ type }) => type === "terminal");
        if (holdsTerminal && dig(body, "_meta", "terminal_info")) opened = { id: body.toolCallId, at: here() };
        if (holdsTerminal && !opened) report(fault);
        else if (!holdsTerminal && !opened) pass();
        if (opened && opened.id === body.toolCallId && body.status === "completed") leftEmpty ??= opened.at;
      },
      end() {
        if (wasFed) pass();
        else if (leftEmpty) report({ ...fault, evidence: [leftEmpty], cause: [leftEmpty] });
        else if (opened) notExercised("a terminal of the agent's own was opened, but its tool call did not complete");
      },
    };
  },
});
