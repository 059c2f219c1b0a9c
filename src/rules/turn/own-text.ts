import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { isBeingChanged, worksUnprompted } from "../../session/turn-facts.js";
import { stringAt } from "../../support/json.js";
import { show, squeezed } from "../../support/text.js";
import { REDACTED } from "../../trace/events.js";

export default defineRule({
  id: "turn/own-text",
  severity: "note",
  summary: "The agent puts no words of its own into the model's mouth, after a cancel or outside a turn",
  harm: "The user sees words as the model's that it never said.",
  rank: "cosmetic",
  fix: 'Leave it to the client to show that a turn was stopped; "cancelled" tells it so. Log status lines to stderr.',
  source: spec("prompt-turn#cancellation"),
  unexercised: "no turn of the scripted model ended as cancelled",
  create: ({ report, pass, conversation }) => ({
    update({ session, turn, replay, kind, body }) {
      if (kind === "user_message_chunk" && turn && !replay && stringAt(body, "content", "text") === "")
        report({
          subject: "blank-user-message",
          message:
            "The agent sent an empty user_message_chunk during a turn, which a client shows as a blank message of the user.",
          fix: "Send user_message_chunk only with the user's words. The client shows the prompt itself.",
        });
      const text =
        kind === "agent_message_chunk" &&
        session &&
        !worksUnprompted(session) &&
        (!session.lastTurn || isBeingChanged(session)) &&
        !turn &&
        !replay &&
        stringAt(body, "content", "text");
      if (text && conversation.connection.offered)
        report({
          subject: "outside-turn",
          message: `The agent sent the message ${show(text)} outside any turn.`,
          fix: "Log it to stderr. A client may show it as an answer of the model, or drop it.",
        });
    },
    turn({ cancel, stopReason, modelCalls, text, textCut, endedAt, actions }) {
      if (!cancel || stopReason !== "cancelled" || modelCalls.length === 0 || textCut) return;
      // The words may be the answer to the prompt behind it.
      if (actions.some(({ kind }) => kind === "overlap")) return;
      const said = squeezed(modelCalls.map((call) => call.text ?? "").join(""));
      const late = text.slice(cancel.textLength);
      if (said.includes(squeezed(late)) || said.includes(REDACTED)) pass();
      else
        report({
          subject: "after-cancel",
          message: `After the cancel, the agent sent ${show(late.trim())} as its message, which the model never said.`,
          evidence: [cancel.at, endedAt],
        });
    },
  }),
});
