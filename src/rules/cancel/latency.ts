import { trialsOf } from "../../conversation/cancel-race.js";
import { crossedRequest, Stretches } from "../../conversation/stretches.js";
import { budgetOf } from "../../judge/measurements.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { showTime, showTimeOver } from "../../support/text.js";

export default defineRule({
  id: "cancel/latency",
  severity: "warning",
  summary: "A cancel is answered within the budget",
  fix: "Abort the model's request and running tools when the cancel arrives, rather than checking a flag between steps.",
  source: spec("prompt-turn#cancellation"),
  unexercised: 'no cancel trial was answered with "cancelled"',
  create: ({ report, pass, notExercised }) => ({
    end(conversation) {
      const budget = budgetOf(conversation);
      const stretches = new Stretches(conversation);
      const severity = conversation.header?.budgets?.cancelBudgetMs ? "error" : "warning";
      for (const { turn, cancel, outcome, forced, latencyMs = 0 } of trialsOf(conversation)) {
        if (outcome !== "cancelled") continue;
        if (latencyMs <= budget) pass();
        else if (cancel.crowded && !forced) notExercised("other scenarios were at work while the cancel was timed");
        else if (latencyMs - cancel.stalledMs <= budget)
          notExercised("acp-check itself stood still while the cancel was timed");
        else {
          const when = forced ? `only after acp-check ${forced.what}` : `after ${showTimeOver(latencyMs, budget)}`;
          report({
            subject: (forced && crossedRequest(turn)) || stretches.subjectFor(cancel.moment),
            severity,
            message: `The cancel was answered ${when}. The budget is ${showTime(budget)}.`,
            evidence: [cancel.at, forced?.at, turn.endedAt],
          });
        }
      }
    },
  }),
});
