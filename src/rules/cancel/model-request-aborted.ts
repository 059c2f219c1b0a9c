import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { showTime } from "../../support/text.js";

export default defineRule({
  id: "cancel/model-request-aborted",
  severity: "warning",
  summary: "A cancel closes the open request to the model",
  fix: "Pass an abort signal to the model's HTTP request. Left open, it goes on costing tokens.",
  source: spec("prompt-turn#cancellation"),
  needsModel: true,
  unexercised: "no turn was cancelled with a model request open",
  create: ({ report, pass }) => ({
    turn({ cancel, modelCalls, endedAt: answeredAt, stopReason, connection }) {
      if (!cancel || !answeredAt) return;
      for (const { heldAt, endedAt, hungUp } of modelCalls) {
        if (
          !heldAt ||
          !endedAt ||
          endedAt.event < cancel.at.event ||
          endedAt.event > (connection.stdinClosedAt?.event ?? endedAt.event)
        )
          continue;
        // An agent that took no notice of the cancel at all has cancel/stop-reason to fix first.
        const tookNotice = stopReason === "cancelled" || answeredAt.event < endedAt.event;
        if (hungUp) pass();
        else if (tookNotice)
          report({
            subject: cancel.moment,
            message: `The request to the model was still open ${showTime(endedAt.t - cancel.at.t)} after the cancel.`,
            evidence: [heldAt, cancel.at, answeredAt, endedAt],
          });
      }
    },
  }),
});
