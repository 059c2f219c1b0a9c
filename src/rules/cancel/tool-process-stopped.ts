import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { showTime } from "../../support/text.js";
import { causeOfWorkLeft } from "../explanations.js";

export default defineRule({
  id: "cancel/tool-process-stopped",
  severity: "warning",
  summary: "A cancel ends the running command",
  harm: "A command that the user stopped goes on running, and can change their files.",
  rank: "unsafe",
  fix: "Start each command in its own process group, and kill the group when the turn is cancelled.",
  source: spec("prompt-turn#cancellation"),
  keyword: "SHOULD",
  countsTrials: true,
  unexercised: "no command of the harness was seen running when its turn was cancelled",
  create: ({ report, pass }) => ({
    turn(turn) {
      const { cancel, effects, endedAt, toolCalls } = turn;
      const listed = toolCalls.flatMap(({ listedAt }) => listedAt ?? []);
      // A cancel spares what the client had been told runs in the background.
      if (cancel && listed.some(({ event }) => event < cancel.at.event)) return;
      for (const { state, at } of effects) {
        if (state === "stopped") pass();
        if (state !== "survived" || !cancel) continue;
        report({
          subject: cancel.moment,
          message: `The command was still running ${showTime(awakeBetween(cancel.at, at))} after the cancel.`,
          evidence: [cancel.at, listed[0], endedAt, at],
          cause: [causeOfWorkLeft(turn, at)],
        });
      }
      const [movedAt] = listed;
      if (cancel && movedAt && endedAt && movedAt.event <= endedAt.event && effects.length === 0)
        report({
          subject: cancel.moment,
          message: "A command that ran in the foreground was not stopped by the cancel, but moved to the background.",
          evidence: [cancel.at, movedAt, endedAt],
        });
    },
  }),
});
