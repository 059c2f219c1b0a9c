import { hung } from "../../judge/diagnosis/diagnosis.js";
import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { showTime } from "../../support/text.js";

export default defineRule({
  id: "subagent/permission",
  severity: "error",
  summary: "A subagent's command runs, or the client is asked about it",
  harm: "The turn waits for ever for a permission that the user is never asked for.",
  rank: "broken",
  fix: "Pass a subagent's permission requests on to the client: with its own sessionId if you announced it, and else with its parent's. Deny any that you cannot pass on.",
  source: spec("subagents"),
  explains: ["process/hang"],
  needsModel: true,
  unexercised: "no subagent was seen to run a command of the harness, or to ask about one",
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      const { childCalls, permissions, effects, timeout, at } = turn;
      const call = childCalls.findLast(({ calls }) => calls?.includes("shell"));
      if (!call || effects.length === 0) return;
      const wasAsked = permissions.some((permission) => permission.at.event > call.at.event);
      if (wasAsked || effects.some(({ state }) => state === "present")) return pass();
      if (!timeout || !hung(turn, conversation) || call !== childCalls.at(-1)) return;
      report({
        subject: "never-asked",
        message: `A subagent's model called the shell tool. No permission request came and the command did not run, and after ${showTime(timeout.waitedMs)} the turn had not ended.`,
        evidence: [at, call.at, timeout.at],
        failed: [turn],
      });
    },
  }),
});
