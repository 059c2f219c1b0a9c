import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { workAskedAbout } from "../../session/followed-calls.js";
import { PATIENCE } from "../../session/patience.js";
import { hasRun } from "../../session/tool-effects.js";
import { showTime } from "../../support/text.js";

export default defineRule({
  id: "permission/waits",
  severity: "warning",
  summary: "A tool does nothing until its permission request is answered, however long that takes",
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
      const wentOnAt = turn.modelCalls.find(({ at }) => at.event > permission.at.event)?.at ?? turn.endedAt;
      const { effects, isScripted, kind } = workAskedAbout(turn, permission);
      const meanwhile = effects.filter(({ at, state }) => at.event < answered && state !== "expected");
      const ran = meanwhile.find(hasRun);
      if (!ran && meanwhile.length > 0) pass(kind);
      else if (ran && (isScripted || (turn.modelCalls.length === 0 && turn.toolCalls.length <= 1))) {
        const waitedMs = wentOnAt && wentOnAt.event < answered ? awakeBetween(permission.at, wentOnAt) : 0;
        if (waitedMs >= PATIENCE.waitingForUser)
          return report({
            subject: "silence",
            situation: kind,
            // The user's dialog is gone, and something else may have had the right to decide.
            severity: permission.withdrawn ? "note" : "warning",
            message: `The permission request had no answer yet, but within ${showTime(waitedMs)} the tool ran and the turn went on.`,
            harm: "A tool runs while the user is still reading the question, or is away.",
            fix: "Wait for the reply to session/request_permission for as long as it takes. If you must give up, take silence as a no.",
            evidence: [permission.at, wentOnAt, ran.at, permission.answeredAt],
          });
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
