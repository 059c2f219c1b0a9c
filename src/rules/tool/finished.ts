import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { circumstanceIn } from "../../session/circumstances.js";
import { flawedCalls } from "../../session/followed-calls.js";
import { remarkOn } from "../../session/odd-calls.js";
import { ranFreely, wasAnswered } from "../../session/turn-facts.js";
import { show } from "../../support/text.js";
import { outputOf } from "../explanations.js";
import { inV1 } from "../helpers.js";

export default defineRule({
  id: "tool/finished",
  severity: "warning",
  summary: "No tool call is left open when its turn ends",
  harm: "A tool call's spinner never stops.",
  rank: "misleading",
  fix: 'Send a last tool_call_update with status "completed" or "failed", also for a call that was denied.',
  inV2: {
    fix: 'Send a last tool_call_update with status "completed", "failed" or "cancelled" before the idle, or list the call in `background`.',
    keyword: "SHOULD",
  },
  source: spec("tool-calls#status"),
  unexercised: 'no turn that was let run ended with "end_turn" after an announced tool call in the foreground',
  create: ({ report, pass }) => ({
    turn(turn) {
      // In v1, the client itself marks what a cancel leaves open.
      const isDue =
        inV1(turn, turn.stopReason === "end_turn" && ranFreely(turn)) ?? (wasAnswered(turn) && !turn.givingUpAt);
      if (!isDue) return;
      const circumstance = circumstanceIn(turn);
      const situation = circumstance && `after-${circumstance.kind}`;
      for (const { id, status, at } of turn.toolCalls.filter(({ announced, listedAt }) => announced && !listedAt)) {
        if (status !== "pending" && status !== "in_progress" && status !== "paused") pass(situation);
        else
          report({
            subject: "open",
            situation,
            message: `The tool call ${show(id)} was still ${status} at the end of the turn, so its spinner never stops.${remarkOn(
              flawedCalls(turn).find(({ toolCall }) => toolCall?.id === id),
              turn,
            )}`,
            evidence: [at, turn.endedAt],
            cause: outputOf(turn),
          });
      }
    },
  }),
});
