import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { outlivedCancel } from "../../session/turn-facts.js";
import { showTime } from "../../support/text.js";
import { causeOfWorkLeft } from "../explanations.js";
import { crossedRequest } from "./subjects.js";

export default defineRule({
  id: "cancel/model-request-aborted",
  severity: "warning",
  summary: "A cancel closes the open request to the model",
  harm: "The user goes on paying for an answer that they stopped.",
  rank: "nuisance",
  fix: "Pass an abort signal to the model's HTTP request, and make that signal as soon as the prompt is read. Left open, it goes on costing tokens.",
  source: spec("prompt-turn#cancellation"),
  keyword: "SHOULD",
  needsModel: true,
  countsTrials: true,
  unexercised: "no cancel met a held model request and was followed to its end",
  create: ({ report, pass }) => ({
    turn(turn) {
      const { cancel, modelCalls, connection } = turn;
      if (!cancel) return;
      for (const call of modelCalls) {
        const { at, heldAt, endedAt, hungUp } = call;
        // A request also closes when its process goes.
        const goneAt = Math.min(
          ...[connection.stdinClosedAt, connection.exit?.at].map((at) => at?.event ?? Number.POSITIVE_INFINITY),
        );
        if (!heldAt || !endedAt || endedAt.event < cancel.at.event || endedAt.event > goneAt) continue;
        if (hungUp && turn.ending !== "exit") pass();
        else if (outlivedCancel(call, cancel))
          report({
            subject: crossedRequest(turn) ?? cancel.moment,
            message: `The request to the model${at.event > cancel.at.event ? ", which came after the cancel was sent," : ""} was still open ${showTime(awakeBetween(cancel.at, endedAt))} after the cancel.`,
            evidence: [heldAt, cancel.at, turn.endedAt, endedAt],
            cause: [causeOfWorkLeft(turn, endedAt)],
          });
      }
    },
  }),
});
