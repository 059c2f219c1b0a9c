import { defineRule } from "../../judge/engine/rule.js";
import { isSpeech } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { isBeingChanged, succeeded, worksUnprompted } from "../../session/turn-facts.js";

export default defineRule({
  id: "turn/late-output",
  severity: "warning",
  summary: "No message follows the end of its turn",
  harm: "The turn looks finished before its answer is whole, and the rest may be dropped.",
  rank: "misleading",
  fix: "Wait until every update has been written before answering the prompt.",
  inV2: {
    severity: "error",
    keyword: "MUST",
    fix: 'Wait until every update has been written before you send the idle. Start any further work with "running".',
  },
  source: spec("prompt-turn#stop-reasons"),
  explains: ["turn/empty", "turn/text-intact"],
  unexercised: "the client did not wait for more after a turn that ended well",
  isIntermittent: true,
  create: ({ report, pass, here, conversation }) => ({
    update({ session, turn, kind, body, replay }) {
      if (turn || replay || !isSpeech(kind) || body.content === undefined) return;
      // A child that reports back may set its parent to work again, which v1 has no way to say.
      const { version, sessions } = conversation.connection;
      if (version === 1 && [...sessions.values()].some(({ child }) => child?.root === session)) return;
      const last = session && !isBeingChanged(session) && !worksUnprompted(session) ? session.lastTurn : undefined;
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
