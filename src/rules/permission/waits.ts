import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { workAskedAbout } from "../../session/followed-calls.js";
import { hasRun } from "../../session/tool-effects.js";

export default defineRule({
  id: "permission/waits",
  severity: "warning",
  summary: "A tool does nothing until its permission request is answered",
  harm: "A tool has run by the time that the user is asked, so refusing does nothing.",
  rank: "unsafe",
  fix: "Await the reply to session/request_permission before starting the tool.",
  source: spec("tool-calls#requesting-permission"),
  explains: ["permission/honoured"],
  unexercised: "the disk showed nothing certain while a turn's first permission request was open",
  create: ({ report, pass }) => ({
    turn(turn) {
      const [permission] = turn.permissions;
      if (!permission) return;
      const answered = permission.answeredAt?.event ?? 0;
      const { effects, isScripted, kind } = workAskedAbout(turn, permission);
      const meanwhile = effects.filter(({ at, state }) => at.event < answered && state !== "expected");
      const ran = meanwhile.find(hasRun);
      if (!ran && meanwhile.length > 0) pass(kind);
      else if (ran && (isScripted || (turn.modelCalls.length === 0 && turn.toolCalls.length <= 1))) {
        report({
          subject: "early",
          situation: kind,
          message: "The tool ran before its permission request was answered.",
          evidence: [permission.at, ran.at, permission.answeredAt],
        });
      }
    },
  }),
});
