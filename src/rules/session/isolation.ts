import { actionBehind, damageTo } from "../../judge/diagnosis/turn-damage.js";
import { defineRule } from "../../judge/engine/rule.js";
import { isMessage } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { sentDuring } from "../../session/client-actions.js";
import { worksUnprompted } from "../../session/turn-facts.js";
import type { ClientAction, Turn } from "../../session/types.js";
import { listed } from "../../support/text.js";
import { BROKEN_TURN } from "../explanations.js";

/** A cancel has a rule of its own, and a list belongs to no session. */
const isOtherSessions = ({ method = "", elsewhere = false }: ClientAction): boolean =>
  elsewhere && method.startsWith("session/") && method !== "session/cancel" && method !== "session/list";

export default defineRule({
  id: "session/isolation",
  severity: "error",
  summary: "Sessions in one process leave each other's turns alone",
  harm: "Work in one conversation stops, or shows up in, another.",
  rank: "broken",
  fix: "Keep the running turn, its abort signal and its session id in the session, not in the process. Desktop runs several sessions in one.",
  inV2: { fix: "Keep the running turn, its abort signal and its session id in the session, not in the process." },
  source: spec("session-setup#session-id"),
  explains: [...BROKEN_TURN, "turn/late-output"],
  covers: ["PROMPT-002"],
  unexercised: "no turn beside another session could be judged",
  create: ({ report, pass, conversation }) => ({
    update({ session, turn, kind, replay }) {
      if (turn || replay || !session || session.lastTurn || !isMessage(kind) || worksUnprompted(session)) return;
      const other = conversation.turns.at(-1);
      // A greeting to a new session is no part of another's turn, so the other's text must have stopped short.
      if (
        other?.connection === conversation.connection &&
        !other.ending &&
        other.outputs === 0 &&
        sentDuring(other).length === 0
      )
        report({
          subject: "wrong-session",
          message: "A chunk names a session that was never prompted, while another waits for its answer.",
          cause: [other.at],
        });
    },
    turn(turn) {
      const { beganBeside, at, endedAt } = turn;
      const actions = sentDuring(turn).filter(isOtherSessions);
      if (actions.length === 0 && !beganBeside) return;
      const damage = damageTo(turn, conversation);
      const culprit = damage ? actionBehind(turn, conversation) : undefined;
      if (culprit && isOtherSessions(culprit)) {
        const before = actions.filter((action) => action.at.event <= culprit.at.event).slice(-3);
        report({
          subject: "turn-ended",
          message: `A second session got ${listed(before.map(({ method }) => method))}, and the first one's turn ${damage}.`,
          evidence: [at, ...before.map((action) => action.at), endedAt],
          failed: [turn],
        });
      } else if (damage && beganBeside && !culprit) {
        report({
          subject: "second-session",
          // An agent may take one turn at a time, as long as it says so or gets to the next.
          severity: turn.timeout ? "error" : "warning",
          message: `A second session was prompted during the first one's turn, and its own turn ${damage}.`,
          evidence: [beganBeside.at, turn.session.openedAt, at, endedAt],
          stderr: turn.timeout?.stderr,
          failed: [turn],
        });
      } else if (beganBeside && (strayed(turn, beganBeside) || strayed(beganBeside, turn))) {
        report({
          subject: "wrong-session",
          message: "The answer to one session's prompt was sent to another session.",
          evidence: [beganBeside.at, at, endedAt],
          cause: [at, beganBeside.at],
        });
      } else if (!damage && turn.stopReason) pass();
    },
  }),
});

/** Whether one turn's text holds what the model said only to the other. */
function strayed(from: Turn, to: Turn): boolean {
  const ending = from.modelCalls.at(-1)?.text?.slice(-15);
  return (
    ending !== undefined &&
    to.text.includes(ending) &&
    !from.text.includes(ending) &&
    !to.modelCalls.at(-1)?.text?.includes(ending)
  );
}
