import { damageTo } from "../../conversation/turn-damage.js";
import type { Turn } from "../../conversation/types.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";

export default defineRule({
  id: "session/isolation",
  severity: "error",
  summary: "Sessions in one process leave each other's turns alone",
  fix: "Keep the running turn, its abort signal and its session id in the session, not in the process. Desktop runs several sessions in one.",
  source: spec("session-setup#session-id"),
  covers: ["PROMPT-002"],
  unexercised: "no two sessions were at work at once",
  create: ({ report, pass, conversation }) => ({
    update({ session, turn, kind, replay }) {
      if (turn || replay || !session || session.lastTurn || kind !== "agent_message_chunk") return;
      const other = conversation.turns.findLast(({ connection }) => connection === conversation.connection);
      // A greeting to a new session is no part of another's turn, so the other's text must have stopped short.
      if (other && !other.ending && other.outputs === 0 && other.alongside.size === 0)
        report({
          subject: "wrong-session",
          message: "A chunk names a session that was never prompted, while another waits for its answer.",
        });
    },
    turn(turn) {
      if (!turn.alongside.has("other session/new") && !turn.alongside.has("other session/prompt")) return;
      const damage = damageTo(turn);
      const foreign = conversation.turns.find((other) => other.session !== turn.session && holdsAnswerOf(other, turn));
      if (damage)
        report({
          subject: "turn-ended",
          message: `A second session was opened and prompted, and the first one's turn ${damage}.`,
          evidence: [turn.at, turn.endedAt],
        });
      else if (foreign)
        report({
          subject: "wrong-session",
          message: "The answer to one session's prompt was sent to another session.",
          evidence: [turn.at, foreign.at, foreign.endedAt],
        });
      else if (turn.stopReason) pass();
    },
  }),
});

/** Whether either turn's text holds what the model said only to the other. */
function holdsAnswerOf(a: Turn, b: Turn): boolean {
  const strayed = (from: Turn, to: Turn): boolean => {
    const ending = from.modelCalls.at(-1)?.text?.slice(-15);
    return (
      ending !== undefined &&
      to.text.includes(ending) &&
      !from.text.includes(ending) &&
      !to.modelCalls.at(-1)?.text?.includes(ending)
    );
  };
  return strayed(a, b) || strayed(b, a);
}
