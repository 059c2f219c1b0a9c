import { defineRule } from "../../judge/engine/rule.js";
import { isAbsolutePath } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { show } from "../../support/text.js";
import { WRONG_FOLDER } from "../origins.js";

const segmentsOf = (path: string): string[] => path.split(/[\\/]/).filter(Boolean);
const isWithin = (path: string, folder: string): boolean =>
  segmentsOf(folder).every((part, index) => segmentsOf(path)[index] === part);

export default defineRule({
  id: "session/cwd",
  severity: "error",
  summary: "Commands run, and relative paths start, in the session's cwd",
  harm: "Commands run, and files are written, outside the user's project.",
  rank: "unsafe",
  fix: "Pass the cwd of session/new to every command, and resolve relative paths against it. The folder that the process started in means nothing.",
  source: spec("session-setup#working-directory"),
  keyword: "MUST",
  explains: ["tool/file-change", "tool/status"],
  needsModel: true,
  unexercised: "nothing showed where a scripted command ran, or where a relative path led",
  create: ({ report, pass }) => ({
    turn({ effects, session, modelCalls, connection }) {
      const effect = effects.find(({ cwd }) => cwd !== undefined);
      if (effect?.cwd === undefined || session.cwd === undefined || modelCalls.length === 0) return;
      const { cwd } = effect;
      const realCwd = (session.cwd === connection.link && connection.workspace) || session.cwd;
      if (isWithin(cwd, session.cwd) || isWithin(cwd, realCwd)) return pass();
      // Anywhere else may be a worktree or a sandbox that stands for the session's folder.
      const isUnrelated =
        connection.folder === undefined ||
        cwd === connection.home ||
        [session.cwd, connection.folder].some((folder) => isWithin(folder, cwd));
      const [subject, happened] = isAbsolutePath(effect.name)
        ? ["file", "A file with a relative path was written"]
        : ["command", "A command ran"];
      report({
        subject: isUnrelated ? subject : "elsewhere",
        severity: isUnrelated ? "error" : "note",
        message: `${happened} in ${show(cwd)}, not in the session's ${show(session.cwd)}.${isUnrelated ? "" : " That is right only if it is a worktree or a copy of it."}`,
        evidence: [effect.at],
        origin: isUnrelated ? WRONG_FOLDER : undefined,
      });
    },
  }),
});
