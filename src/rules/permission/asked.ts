import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { workDone } from "../../session/followed-calls.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "permission/asked",
  severity: "note",
  summary: "The agent asks before it runs a command or changes a file",
  harm: "Commands run and files change with no chance for the user to refuse.",
  rank: "unsafe",
  fix: 'That is up to the agent. If it asks only in some mode or with some option, choose that with --mode or --set, which `acp-check init` finds; if it should have asked, "expect": { "permission": true } makes this an error.',
  source: spec("tool-calls#requesting-permission"),
  needsModel: true,
  unexercised: "no scripted command or write could be followed from its permission to its effect",
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      for (const { call, isUnasked } of workDone(turn, conversation)) {
        if (isUnasked)
          report({
            subject: "unasked",
            situation: call.kind,
            message: `${show(call.name)} ran with no permission request, so the user could not have refused it.`,
            evidence: call.evidence,
          });
        else if (turn.permissions.length > 0) pass(call.kind);
      }
    },
  }),
});
