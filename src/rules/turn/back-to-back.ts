import { speaksOfBeingBusy } from "../../judge/diagnosis/agent-words.js";
import { diagnose } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import { ranFreely, wasAnswered } from "../../session/turn-facts.js";
import { wasTurnedAway } from "../helpers.js";

export default defineRule({
  id: "turn/back-to-back",
  severity: "warning",
  summary: "A prompt sent straight after a response is taken",
  harm: "A prompt that the user had queued is refused.",
  rank: "broken",
  fix: "Mark the session as free before you answer the prompt, not after.",
  inV2: { fix: "Mark the session as free before you send the idle, not after." },
  source: spec("prompt-turn"),
  explains: ["turn/completes"],
  unexercised: "no prompt straight after a finished turn could be judged",
  fields: ["/error"],
  isIntermittent: true,
  create: ({ report, pass, notExercised, conversation }) => ({
    turn(turn) {
      const { previous, error, at, endedAt } = turn;
      if (!previous || !wasAnswered(previous) || !ranFreely(turn)) return;
      if (turn.stopReason && awakeBetween(previous.endedAt ?? at, at) <= PATIENCE.nextPrompt) pass();
      if (!error || !speaksOfBeingBusy(error)) return;
      // Its words only name the cause of what is known to be its own failure.
      const isOwn = wasTurnedAway(turn) || diagnose(turn, conversation).kind === "agent";
      if (!isOwn) notExercised("a prompt failed, and only the agent's words say why");
      report({
        subject: "busy",
        severity: isOwn ? "warning" : "note",
        message: `The turn before had ended, but the next prompt ${failureOf(turn)}.`,
        evidence: [previous.endedAt, at, endedAt],
        failed: isOwn ? [turn] : undefined,
      });
    },
  }),
});
