import { type Trial, trialsOf, whyUntimed } from "../../judge/diagnosis/cancel-race.js";
import { defineRule } from "../../judge/engine/rule.js";
import { budgetOf } from "../../judge/measurements.js";
import { spec } from "../../protocol/sources.js";
import { stalledBetween } from "../../session/clock.js";
import { groupBy } from "../../support/lists.js";
import { showTime, showTimeOver } from "../../support/text.js";
import { crossedRequest, reportTrials, type TrialFault, withSubjects } from "./subjects.js";

export default defineRule({
  id: "cancel/latency",
  severity: "warning",
  summary: "A cancel is answered within the budget",
  harm: "The user presses Stop, and has to wait.",
  rank: "nuisance",
  fix: "Abort the model's request and running tools when the cancel arrives, rather than checking a flag between steps.",
  source: spec("prompt-turn#cancellation"),
  followsFrom: ["cancel/model-request-aborted", "cancel/tool-process-stopped"],
  explains: ["cancel/model-request-aborted", "cancel/tool-process-stopped"],
  unexercised: 'no cancel trial was answered with "cancelled"',
  create: ({ report, pass, notExercised }) => ({
    end(conversation) {
      const budget = budgetOf(conversation);
      const severity = conversation.header?.budgets?.cancelBudgetMs ? "error" : "warning";
      const sound: Trial[] = [];
      const slow: Trial[] = [];
      for (const trial of trialsOf(conversation)) {
        const { cancel, outcome, latencyMs = 0 } = trial;
        const excuse = whyUntimed(trial);
        if (outcome !== "cancelled") continue;
        if (latencyMs + stalledBetween(cancel.at, trial.turn.endedAt) <= budget) sound.push(trial);
        else if (excuse) notExercised(excuse);
        else if (latencyMs <= budget) notExercised("acp-check itself stood still while the cancel was timed");
        else slow.push(trial);
      }
      if (sound.length > 0) pass();

      const faultOf = (subject: string, trial: Trial): TrialFault => {
        const { turn, cancel, forced, latencyMs = 0 } = trial;
        const when = forced ? `only after acp-check ${forced.what}` : `after ${showTimeOver(latencyMs, budget)}`;
        const message = `The cancel was answered ${when}. The budget is ${showTime(budget)}.`;
        return [
          { subject, severity, message, evidence: [cancel.at, forced?.at, turn.endedAt], cause: [cancel.at] },
          trial,
        ];
      };
      const faults = [...groupBy(slow, ({ turn, forced }) => forced && crossedRequest(turn))].flatMap(
        ([crossed, trials]) =>
          withSubjects(conversation, trials, sound).map(([subject, trial]) => faultOf(crossed ?? subject, trial)),
      );
      reportTrials({ report, pass }, faults, [...sound, ...slow]);
    },
  }),
});
