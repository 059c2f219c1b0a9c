import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { terminalOf } from "../../session/client-work.js";
import { MAY_HAVE_DECLINED, mayHaveDeclined, outcomeOfCall } from "../../session/tool-effects.js";
import { UNSERVED_CALLS } from "../explanations.js";

export default defineRule({
  id: "permission/allowed-runs",
  severity: "warning",
  summary: "A tool that was allowed runs",
  harm: "The user allows a tool, and it does nothing.",
  rank: "broken",
  fix: "Read the answer from result.outcome.optionId, and compare it with the ids that you offered.",
  source: spec("tool-calls#requesting-permission"),
  explains: ["tool/write-works"],
  followsFrom: UNSERVED_CALLS,
  needsModel: true,
  unexercised: "no turn whose only call was allowed on request could be followed to its end",
  create({ report, pass, notExercised }) {
    let hasFailedWithNoTerminal = false;
    return {
      turn(turn) {
        if (turn.permissions.length === 0) return;
        if (mayHaveDeclined(turn)) return notExercised(MAY_HAVE_DECLINED);
        const outcome = outcomeOfCall(turn, "shell") ?? outcomeOfCall(turn, "write");
        if (!outcome) return;
        if (outcome.ran) return pass();
        // It is then tried with a terminal only to find the cause.
        if (!turn.connection.offered?.terminal) hasFailedWithNoTerminal = true;
        else if (hasFailedWithNoTerminal) return;
        const how = turn.permissions.some(({ isForGood }) => isForGood) ? " with allow_always" : "";
        const terminal = terminalOf(turn);
        report({
          subject: outcome.kind,
          message: `The ${outcome.kind} tool was allowed${how}, but left nothing on disk. ${outcome.toldModel}`,
          evidence: [...outcome.evidence, terminal?.at, terminal?.releasedAt],
          fix:
            terminal &&
            "Give the terminal the model's command, and let that exit before you kill or release it. An exitStatus of null means that it still runs.",
        });
      },
    };
  },
});
