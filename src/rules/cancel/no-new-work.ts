import { cameWellAfter } from "../../judge/diagnosis/unfinished-turns.js";
import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import { hasRun } from "../../session/tool-effects.js";
import type { Excerpt, ModelCall } from "../../session/types.js";
import { REQUEST_LEFT_OPEN } from "../origins.js";
import { type CancelledTurn, reportTrials, type TrialFault } from "./subjects.js";

/** One that was sent before the cancel was read may still arrive just after the answer, but is then closed at once. */
const followsAnswer = ({ at, endedAt }: ModelCall, answeredAt: Excerpt): boolean =>
  at.event > answeredAt.event &&
  (awakeBetween(answeredAt, at) > PATIENCE.requestInFlight ||
    awakeBetween(answeredAt, endedAt) >= PATIENCE.readingCancel);

export default defineRule({
  id: "cancel/no-new-work",
  severity: "warning",
  summary: "No model request or tool starts after a cancel",
  harm: "The agent starts new work after the user pressed Stop.",
  rank: "unsafe",
  fix: "Check for the cancel before each model request and before each tool of a step.",
  source: spec("prompt-turn#cancellation"),
  followsFrom: ["turn/not-inserted"],
  keyword: "SHOULD",
  needsModel: true,
  unexercised: "no held, scripted turn ended as cancelled",
  create({ report, pass }) {
    const faults: TrialFault[] = [];
    const tried: CancelledTurn[] = [];
    const shownSound = new Set<string>();
    return {
      turn(turn) {
        const { cancel, modelCalls, effects, endedAt, stopReason } = turn;
        if (!cancel || !endedAt || stopReason !== "cancelled") return;
        const trial = { turn, cancel };
        tried.push(trial);
        if (modelCalls.length === 0) return;
        const isAfter = ({ at }: { at: Excerpt }): boolean => at.event > cancel.at.event;
        // A request that the agent dropped at once did no work.
        const request = modelCalls.find(
          (call) =>
            isAfter(call) &&
            !call.hungUp &&
            (cancel.heldBy || cameWellAfter(call, cancel) || followsAnswer(call, endedAt)),
        );
        const wasWaiting = (name: string): boolean =>
          effects.findLast((effect) => effect.name === name && !isAfter(effect))?.state === "absent";
        const tool = effects.find(
          (effect) => cancel.heldBy === "command" && isAfter(effect) && hasRun(effect) && wasWaiting(effect.name),
        );
        if (request)
          faults.push([
            {
              subject: "model-request",
              harm: "The user pays for a request to the model that was made after they pressed Stop.",
              rank: "nuisance",
              message: `The agent asked its model ${request.at.event > endedAt.event ? 'after it had answered "cancelled"' : "again after the cancel"}.`,
              evidence: [cancel.at, request.at, endedAt],
              // The signal that would close a request would also keep one that was on its way from being sent.
              mayFollow: request.at.event > endedAt.event ? [REQUEST_LEFT_OPEN] : undefined,
            },
            trial,
          ]);
        if (tool)
          faults.push([
            {
              subject: "tool",
              message: "The step's next command ran after the cancel.",
              evidence: [cancel.at, endedAt, tool.at],
            },
            trial,
          ]);
        if (request || tool || !cancel.heldBy) return;
        shownSound.add(cancel.moment);
        pass();
      },
      end: () => reportTrials({ report, pass: (moment = "") => shownSound.has(moment) && pass(moment) }, faults, tried),
    };
  },
});
