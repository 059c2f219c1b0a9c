import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { showTime } from "../../support/text.js";

export default defineRule({
  id: "cancel/tool-process-stopped",
  severity: "warning",
  summary: "A cancel ends the running command",
  fix: "Start each command in its own process group, and kill the group when the turn is cancelled.",
  source: spec("prompt-turn#cancellation"),
  unexercised: "no turn was cancelled with a command running",
  create: ({ report, pass }) => ({
    turn({ cancel, effects, endedAt, stopReason }) {
      for (const { state, at } of effects) {
        if (state === "stopped") pass();
        if (state !== "survived" || !cancel || !endedAt || (stopReason !== "cancelled" && endedAt.event > at.event))
          continue;
        report({
          subject: cancel.moment,
          message: `The command was still running ${showTime(at.t - cancel.at.t)} after the cancel.`,
          evidence: [cancel.at, endedAt, at],
        });
      }
    },
  }),
});
