import { defineRule } from "../../judge/engine/rule.js";
import { isSpeech, isUsers } from "../../protocol/accessors.js";
import { specV2 } from "../../protocol/sources.js";
import type { Restore } from "../../session/types.js";
import { objectsAt } from "../../support/json.js";

const LISTS = ["configOptions", "availableCommands"];

export default defineRule({
  id: "session/resume-state",
  severity: "error",
  protocolVersion: 2,
  summary: "A resume sends the present state after its history, and returns the options and commands",
  harm: "A reopened conversation lacks its options, commands or title, or shows the wrong state.",
  rank: "misleading",
  fix: "Before you answer session/resume, send a state_update. Return the same lists as session/new does.",
  source: specV2("session-setup"),
  keyword: "MUST",
  unexercised: "no session/resume succeeded",
  create({ report, pass }) {
    const hasState = new Map<Restore, boolean>();
    const hasInfo = new Set<Restore>();
    const titled = new Set<string>();
    const lists = new Map<string, string[]>();
    return {
      update({ session, restore, kind, body, turn }) {
        if (!session || session.child) return;
        if (kind === "session_info_update" && restore) hasInfo.add(restore);
        else if (kind === "session_info_update" && body.title) titled.add(session.id);
        if (restore && kind === "state_update") hasState.set(restore, true);
        else if (restore && !turn && (isSpeech(kind) || isUsers(kind))) hasState.set(restore, false);
      },
      settled({ method, result, resultInvalid, session, mistake, at, endedAt }) {
        if (!result || !session || mistake) return;
        if (method === "session/new")
          lists.set(
            session.id,
            LISTS.filter((name) => objectsAt(result, name).length > 0),
          );
        if (method !== "session/resume" || !session.restore) return;
        const evidence = [at, endedAt];
        const lost = resultInvalid ? undefined : lists.get(session.id)?.find((name) => !result[name]);
        if (hasState.get(session.restore)) pass();
        else
          report({
            subject: "state",
            message: "session/resume was answered with no state_update between its history and its result.",
            evidence,
          });
        if (lost)
          report({
            subject: lost,
            message: `The result of session/new had ${lost}, and that of session/resume has none.`,
            evidence,
          });
        if (titled.has(session.id) && !hasInfo.has(session.restore))
          report({
            subject: "info",
            severity: "warning",
            keyword: "SHOULD",
            message: "The session had a title, but its resume sent no session_info_update before the result.",
            fix: "Send the title with the state, before you answer session/resume.",
            evidence,
          });
      },
    };
  },
});
