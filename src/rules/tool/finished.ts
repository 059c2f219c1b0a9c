import { ranFreely } from "../../conversation/turn-facts.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { show } from "../../support/text.js";
import { outputOf } from "../explanations.js";

export default defineRule({
  id: "tool/finished",
  severity: "warning",
  summary: "No tool call is left open when its turn ends",
  fix: 'Send a last tool_call_update with status "completed" or "failed", also for a call that was denied.',
  source: spec("tool-calls#status"),
  unexercised: 'no turn with an announced tool call ended with "end_turn"',
  create: ({ report, pass }) => ({
    turn(turn) {
      if (turn.stopReason !== "end_turn" || !ranFreely(turn)) return;
      for (const { id, status, at } of turn.toolCalls.filter(({ announced }) => announced)) {
        if (status !== "pending" && status !== "in_progress") pass();
        else
          report({
            subject: "open",
            message: `The tool call ${show(id)} was still ${status} at the end of the turn, so its spinner never stops.`,
            evidence: [at, turn.endedAt],
            cause: outputOf(turn),
          });
      }
    },
  }),
});
