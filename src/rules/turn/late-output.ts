import { isBeingChanged, succeeded } from "../../conversation/turn-facts.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";

export default defineRule({
  id: "turn/late-output",
  severity: "warning",
  summary: "No message chunk follows the prompt's response",
  fix: "Wait until every update has been written before answering the prompt.",
  source: spec("prompt-turn#stop-reasons"),
  explains: ["turn/empty", "turn/text-intact"],
  unexercised: "the client did not wait for more after a turn that ended well",
  create: ({ report, pass, here, conversation }) => ({
    update({ session, turn, kind, replay }) {
      if (turn || replay || (kind !== "agent_message_chunk" && kind !== "agent_thought_chunk")) return;
      const last = session && !isBeingChanged(session) ? session.lastTurn : undefined;
      if (!last?.stopReason || last.stopReason === "cancelled" || last.cancel || session?.closed) return;
      report({
        subject: "chunk",
        message: `An ${kind} came after the turn had ended.`,
        evidence: [last.endedAt, here()],
        cause: [last.at],
      });
    },
    observation({ event }) {
      const last = conversation.turns.at(-1);
      if (event === "quiet" && last && succeeded(last)) pass();
    },
  }),
});
