import { trialsOf } from "../../conversation/cancel-race.js";
import { DEFAULT_CANCEL_BUDGET_MS } from "../../judge/measurements.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { showTime } from "../../support/text.js";

export default defineRule({
  id: "cancel/latency",
  severity: "warning",
  summary: "A cancel is answered within the budget",
  fix: "Abort the model's request and running tools when the cancel arrives, rather than checking a flag between steps.",
  source: spec("prompt-turn#cancellation"),
  unexercised: "no cancel was answered",
  create: ({ report, pass }) => ({
    end(conversation) {
      const usersBudget = conversation.header?.budgets?.cancelBudgetMs;
      const budget = usersBudget ?? DEFAULT_CANCEL_BUDGET_MS;
      for (const { turn, cancel, outcome, latencyMs = 0 } of trialsOf(conversation)) {
        if (outcome !== "cancelled") continue;
        if (latencyMs <= budget) pass();
        else if (latencyMs - cancel.stalledMs > budget) {
          const message = `The cancel was answered after ${showTime(latencyMs)}. The budget is ${showTime(budget)}.`;
          report({
            subject: cancel.moment,
            severity: usersBudget ? "error" : "warning",
            message,
            evidence: [cancel.at, turn.endedAt],
          });
        }
      }
    },
  }),
});
