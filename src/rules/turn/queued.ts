import { wasRefused } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { answerMarks, modelBehaved, typedMarks, wasAnswered } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { outputOf } from "../explanations.js";

export default defineRule({
  id: "turn/queued",
  severity: "warning",
  summary: "A prompt sent during a turn is refused, or its answer arrives before its response",
  harm: "A prompt that the user sends during a turn is shown as done, with no answer.",
  rank: "broken",
  fix: "Answer such a prompt with an error, or keep its response back until its own answer has been sent.",
  inV2: { fix: "Hold such a prompt until its own turn, or let the model answer it before the idle." },
  source: spec("prompt-turn#4-check-for-completion"),
  explains: ["turn/late-output"],
  needsModel: true,
  unexercised: "no marked prompt was sent during a turn, and answered",
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      const wasFirst = turn.disturbedBy === "overlap" && turn.startedAt?.event === turn.at.event;
      if (!wasFirst || turn.ending !== "error" || turn.cancel || turn.modelCalls.length === 0) return;
      if (!modelBehaved(turn) || !wasRefused(turn, conversation)) return;
      report({
        subject: "first-fails",
        severity: "note",
        message: `When a second prompt came, the turn that was running ${failureOf(turn)}. Its model had not failed.`,
        fix: 'Let the running turn finish. If a new prompt takes its place, end it with "cancelled".',
        evidence: [turn.at, turn.endedAt],
      });
    },
    // Judged as the response arrives, by what the client has been sent until then.
    settled({ turn, during }) {
      if (!turn?.script || during?.session !== turn.session || typedMarks(turn).length === 0) return;
      if (!wasAnswered(turn) || turn.cancel || turn.disturbedBy !== "overlap") return;
      if (turn.stopReason !== "end_turn") return pass();
      // Until the first turn ends, updates count as that one's.
      const received = (during as Turn).text + turn.text;
      const due = answerMarks(turn);
      if (due.length > 0 && due.every((mark) => received.includes(mark))) return pass();
      if (turn.modelCalls.length > 0 && due.length === 0 && turn.modelCalls.at(-1)?.endedAt) return;
      report({
        subject: "no-answer",
        message: `A prompt sent during a turn ended with "end_turn" ${due.length > 0 ? "though its answer had not reached the client" : "before the model had answered it"}, so the user sees it done with no answer.`,
        evidence: [during.at, turn.at, turn.modelCalls.at(-1)?.at, turn.endedAt],
        cause: outputOf(turn),
      });
    },
  }),
});
