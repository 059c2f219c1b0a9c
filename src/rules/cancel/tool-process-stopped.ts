import { whyUntimed } from "../../judge/diagnosis/cancel-race.js";
import { defineRule } from "../../judge/engine/rule.js";
import { budgetOf } from "../../judge/measurements.js";
import { spec } from "../../protocol/sources.js";
import { terminalOf } from "../../session/client-work.js";
import { awakeBetween } from "../../session/clock.js";
import type { Excerpt } from "../../session/types.js";
import { showTime, showTimeOver } from "../../support/text.js";
import { causeOfWorkLeft } from "../explanations.js";
import { type CancelledTurn, reportTrials, type TrialFault } from "./subjects.js";

const IN_TERMINAL =
  "A Stop does not end a command in the client's terminal. Send terminal/kill when the turn is cancelled, and then terminal/release.";

export default defineRule({
  id: "cancel/tool-process-stopped",
  severity: "warning",
  summary: "A cancel ends the running command",
  harm: "A command that the user stopped goes on running, and can change their files.",
  rank: "unsafe",
  fix: "Start each command in its own process group, and kill the group when the turn is cancelled.",
  source: spec("prompt-turn#cancellation"),
  keyword: "SHOULD",
  unexercised: "no command of the harness was seen running in the foreground when its turn was cancelled",
  create({ report, pass, notExercised, conversation }) {
    const budget = budgetOf(conversation);
    const faults: TrialFault[] = [];
    const tried: CancelledTurn[] = [];
    return {
      turn(turn) {
        const { cancel, effects, endedAt, toolCalls } = turn;
        const [movedAt] = toolCalls.flatMap(({ listedAt }) => listedAt ?? []).sort((a, b) => a.event - b.event);
        // A cancel spares what the client had been told runs in the background.
        if (cancel && movedAt && movedAt.event < cancel.at.event) return;
        const stopped = effects.findLast(({ state }) => state === "stopped");
        if (!cancel) return stopped && pass();
        const trial = { turn, cancel };
        const blame = (message: string, at: Excerpt, cause: Excerpt[]): void => {
          tried.push(trial);
          const evidence = [cancel.at, movedAt, endedAt, at];
          faults.push([
            { subject: cancel.moment, message, evidence, cause, fix: terminalOf(turn) && IN_TERMINAL },
            trial,
          ]);
        };
        const survived = effects.find(({ state }) => state === "survived");
        const ranMs = awakeBetween(cancel.at, (survived ?? stopped)?.at);
        const excuse = whyUntimed(trial);
        if (survived)
          blame(
            `The command, or the child that it had started, was still running ${showTime(ranMs)} after the cancel.`,
            survived.at,
            [causeOfWorkLeft(turn, survived.at)],
          );
        else if (stopped && ranMs <= budget) {
          tried.push(trial);
          pass();
        } else if (stopped && excuse) notExercised(excuse);
        else if (stopped)
          blame(
            `The command ended only ${showTimeOver(ranMs, budget)} after the cancel. The budget is ${showTime(budget)}.`,
            stopped.at,
            [causeOfWorkLeft(turn, stopped.at), cancel.at],
          );
        else if (movedAt && endedAt && movedAt.event <= endedAt.event && effects.length === 0)
          blame(
            "A command that ran in the foreground was not stopped by the cancel, but moved to the background.",
            movedAt,
            [turn.at],
          );
      },
      end: () => reportTrials({ report, pass }, faults, tried),
    };
  },
});
