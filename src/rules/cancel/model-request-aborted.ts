import { whyUntimed } from "../../judge/diagnosis/cancel-race.js";
import { defineRule } from "../../judge/engine/rule.js";
import { budgetOf } from "../../judge/measurements.js";
import { spec } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { outlivedCancel } from "../../session/turn-facts.js";
import { showTime, showTimeOver } from "../../support/text.js";
import { causeOfWorkLeft } from "../explanations.js";
import { REQUEST_LEFT_OPEN } from "../origins.js";
import { type CancelledTurn, crossedRequest, reportTrials, type TrialFault } from "./subjects.js";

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
  unexercised: "no cancel met a held model request and was followed to its end",
  create({ report, pass, notExercised, conversation }) {
    const budget = budgetOf(conversation);
    const faults: TrialFault[] = [];
    const tried: CancelledTurn[] = [];
    return {
      turn(turn) {
        const { cancel, modelCalls, connection } = turn;
        if (!cancel) return;
        // A request also closes when its process goes.
        const goneAt = Math.min(
          ...[connection.stdinClosedAt, connection.exit?.at].map((at) => at?.event ?? Number.POSITIVE_INFINITY),
        );
        const held = modelCalls.filter(
          ({ heldAt, endedAt }) => heldAt && endedAt && cancel.at.event < endedAt.event && endedAt.event <= goneAt,
        );
        const closed = held.filter(({ hungUp }) => hungUp && turn.ending !== "exit");
        const late = closed.find(
          ({ at, endedAt }) => awakeBetween(at.event > cancel.at.event ? at : cancel.at, endedAt) > budget,
        );
        const excuse = late && whyUntimed({ turn, cancel });
        const call = held.find((one) => outlivedCancel(one, cancel)) ?? (excuse ? undefined : late);
        if (!call?.endedAt) {
          if (excuse) return notExercised(excuse);
          if (closed.length === 0) return;
          tried.push({ turn, cancel });
          return pass();
        }
        const { at, heldAt, endedAt, hungUp } = call;
        const openMs = awakeBetween(cancel.at, endedAt);
        const fate = hungUp
          ? `was closed only ${showTimeOver(openMs, budget)} after the cancel. The budget is ${showTime(budget)}`
          : `was still open ${showTime(openMs)} after the cancel`;
        tried.push({ turn, cancel });
        faults.push([
          {
            subject: crossedRequest(turn) ?? cancel.moment,
            message: `The request to the model${at.event > cancel.at.event ? ", which came after the cancel was sent," : ""} ${fate}.`,
            evidence: [heldAt, cancel.at, turn.endedAt, endedAt],
            cause: [causeOfWorkLeft(turn, endedAt), hungUp ? cancel.at : undefined],
            origin: REQUEST_LEFT_OPEN,
          },
          { turn, cancel },
        ]);
      },
      end: () => reportTrials({ report, pass }, faults, tried),
    };
  },
});
