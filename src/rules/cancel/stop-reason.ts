import { IGNORED_MS, trialsOf } from "../../conversation/cancel-race.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { show, showTime } from "../../support/text.js";

export default defineRule({
  id: "cancel/stop-reason",
  severity: "error",
  summary: 'A cancelled turn ends with the stop reason "cancelled"',
  fix: 'Catch the abort and return { "stopReason": "cancelled" }.',
  source: spec("prompt-turn#cancellation"),
  covers: ["CANCEL-001"],
  unexercised: "no turn was cancelled while it ran",
  create: ({ report, pass, notExercised }) => ({
    end(conversation) {
      for (const { turn, cancel, outcome, proof, latencyMs = 0 } of trialsOf(conversation)) {
        const fault = {
          subject: cancel.moment,
          evidence: [cancel.moment === "immediate" ? turn.at : undefined, cancel.at, turn.endedAt],
        };
        if (outcome === "cancelled") pass();
        else if (outcome === "raced")
          notExercised(
            'turns ended too fast to tell a cancel from a race; use --scripted-model, or set "prompts.long"',
          );
        else if (outcome === "unanswered") {
          const message = `The turn was cancelled, but its prompt had no answer ${showTime(turn.timeout?.waitedMs ?? 0)} later.`;
          report({
            ...fault,
            message,
            stderr: turn.timeout?.stderr,
            fix: 'On a cancel, stop waiting for the model, tools and permissions, and return { "stopReason": "cancelled" }.',
          });
        } else {
          const ending = turn.stopReason
            ? show(turn.stopReason)
            : `error ${turn.error?.code} ${show(turn.error?.message)}`;
          report({
            ...fault,
            message: `The turn was cancelled, but it ended with ${ending}. Expected "cancelled". ${proof}`,
            fix: fixFor(cancel.moment, latencyMs),
          });
        }
      }
    },
  }),
});

function fixFor(moment: string, latencyMs: number): string | undefined {
  if (latencyMs < IGNORED_MS) return undefined;
  const hint =
    moment === "immediate"
      ? "Register the turn before your first await, so that a cancel right behind the prompt finds it."
      : "Keep reading stdin while a turn runs.";
  return `${hint} Then stop the work and return { "stopReason": "cancelled" }.`;
}
