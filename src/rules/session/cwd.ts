import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "session/cwd",
  severity: "error",
  summary: "Commands run in the session's cwd",
  fix: "Pass the cwd of session/new to every command. The folder that the process started in means nothing.",
  source: spec("session-setup#working-directory"),
  needsModel: true,
  unexercised: "no scripted command ran",
  create: ({ report, pass }) => ({
    turn({ effects, session, modelCalls }) {
      const effect = effects.find(({ cwd }) => cwd !== undefined);
      if (!effect || modelCalls.length === 0) return;
      if (effect.cwd === session.cwd) pass();
      else
        report({
          subject: "command",
          message: `A command ran in ${show(effect.cwd)}, not in the session's ${show(session.cwd)}.`,
          evidence: [effect.at],
        });
    },
  }),
});
