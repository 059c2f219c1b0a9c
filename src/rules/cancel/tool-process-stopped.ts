import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { showTime } from "../../support/text.js";
import { causeOfWorkLeft } from "../explanations.js";

export default defineRule({
  id: "cancel/tool-process-stopped",
  severity: "warning",
  summary: "A cancel ends the running command",
  fix: "Start each command in its own process group, and kill the group when the turn is cancelled.",
  source: spec("prompt-turn#cancellation"),
  keyword: "SHOULD",
  unexercised: "no command of the harness was seen running when its turn was cancelled",
  create: ({ report, pass }) => ({
    turn(turn) {
      const { cancel, effects, endedAt } = turn;
      for (const { state, at } of effects) {
        if (state === "stopped") pass();
        if (state !== "survived" || !cancel) continue;
        report({
          subject: cancel.moment,
          message: `The command was still running ${showTime(at.t - cancel.at.t)} after the cancel.`,
          evidence: [cancel.at, endedAt, at],
          cause: [causeOfWorkLeft(turn, at)],
        });
      }
    },
  }),
});
