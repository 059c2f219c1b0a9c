import { wordsOf } from "../../judge/diagnosis/agent-words.js";
import { diagnose } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";
import { sentDuring } from "../../session/client-actions.js";
import { modelEndingOf } from "../../session/model-endings.js";
import { oddityIn } from "../../session/odd-calls.js";
import { modelBehaved, permissionWithheld } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { rerunNeedsOf, wasTurnedAway } from "../helpers.js";
import { situationOf } from "../situations.js";

/** What was special about a turn. With any of these the agent may have had a reason, so the finding is a warning. */
function circumstanceOf(turn: Turn): [subject: string, phrase: string] | undefined {
  const { previous } = turn;
  if (turn.cancel || turn.disturbedBy) return ["stopped", "that was being stopped"];
  if (turn.attachments.length > 0 || turn.hasMeta) return ["content", "with more than text"];
  if (turn.afterCancel) return ["after-cancel", "after a cancel"];
  if (previous && !modelBehaved(previous)) return ["after-model-error", "after a failure of the model"];
  if (turn.beganBeside || sentDuring(turn).length > 0) return ["beside-requests", "beside other requests"];
  if (permissionWithheld(turn)) return ["refused-tool", "whose tool was not allowed"];
  const last = turn.modelCalls.at(-1);
  if (last?.reply?.fillers) return ["fillers", "whose model sent fillers"];
  if (last && oddityIn(last, turn)) return ["odd-call", "with a bad call or odd output"];
  if (modelEndingOf(turn)?.kind === "tool-loop") return ["tool-loop", "whose model called tools without end"];
  return wasTurnedAway(turn) ? ["busy", "sent to an idle session"] : undefined;
}

/** An error which says that the request itself was not understood, and so is no failure of any model. */
function isMisread({ error, modelCalls, attachments }: Turn): boolean {
  if (!error || modelCalls.length + attachments.length > 0) return false;
  return (
    error.code === ERROR.methodNotFound || (error.code === ERROR.invalidParams && /\bprompt\b/i.test(wordsOf(error)))
  );
}

export default defineRule({
  id: "turn/completes",
  severity: "error",
  summary: "A prompt is not answered with an error while its model is well",
  harm: "The user gets an error in place of an answer.",
  rank: "broken",
  fix: "Find where the error comes from; its message and the end of stderr usually show that. Fail a prompt only when its model fails.",
  inV2: {
    fix: 'Find where the error comes from; its message and the end of stderr usually show that. End a turn with "error" only when its model fails.',
  },
  source: spec("prompt-turn#4-check-for-completion"),
  unexercised: "no prompt gave a stop reason after asking the scripted model",
  fields: ["/error"],
  create: ({ report, pass, notExercised, conversation }) => ({
    turn: (turn) => turn.stopReason && turn.modelCalls.length > 0 && pass(situationOf(turn, turn.endedAt)),
    end({ failures, header, proven, servesModel }) {
      for (const request of failures) {
        const { turn } = request;
        const { kind, reason } = diagnose(request, conversation);
        if (turn?.ending !== "error" || kind === "expected") continue;
        if (header?.scenario && !proven && reason === "unclear" && isMisread(turn))
          report({
            subject: "plain",
            message: `A valid prompt of plain text ${failureOf(turn)}.`,
            fix: 'Serve session/prompt, whose `prompt` is a list of content blocks such as { "type": "text", "text": "…" }.',
            evidence: [turn.at, turn.endedAt],
            failed: [turn],
          });
        else if (!servesModel && proven !== "model")
          notExercised("a prompt failed, and only the scripted model shows whether its model did");
        else if (kind === "agent") {
          const [subject = "plain", phrase] = circumstanceOf(turn) ?? [];
          const model = turn.modelCalls.length > 0 ? "Its model had not failed." : "It had not asked its model.";
          const plain = turn.command ? "slash command" : "plain prompt";
          report({
            subject,
            situation: phrase ? undefined : situationOf(turn, turn.endedAt),
            severity: phrase ? "warning" : "error",
            message: `A ${phrase ? `prompt ${phrase}` : plain} ${failureOf(turn)}. ${model}`,
            evidence: [turn.at, turn.modelCalls.at(-1)?.at, turn.endedAt],
            stderr: turn.connection.stderr,
            failed: [turn],
            rerunNeeds: rerunNeedsOf(turn, conversation),
          });
        }
      }
    },
  }),
});
