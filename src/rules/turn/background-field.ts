import { defineRule } from "../../judge/engine/rule.js";
import { specV2 } from "../../protocol/sources.js";
import type { Excerpt, ObservedSession } from "../../session/types.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "turn/background-field",
  severity: "warning",
  protocolVersion: 2,
  summary: "Once a session has reported `background`, each of its states does",
  harm: "Work in the background vanishes from view while it still runs.",
  rank: "misleading",
  fix: "Put `background` into every state_update of the session, as [] when nothing runs. Left out or null, it says that you do not report it.",
  source: specV2("prompt-lifecycle"),
  keyword: "MUST",
  unexercised: "no session reported `background` and then another state",
  create({ report, pass, here }) {
    const reporting = new Map<ObservedSession, Excerpt>();
    return {
      state({ session, work, isMirror }) {
        if (isMirror || !reporting.has(session)) {
          if (!isMirror && work.background) reporting.set(session, work.at);
        } else if (work.background) pass();
        else
          report({
            subject: session.child ? "subagent" : "session",
            message: `A state of ${show(work.state)} has no \`background\`, though earlier states of ${session.child ? "that subagent" : "the session"} had it.`,
            evidence: [reporting.get(session), here()],
          });
      },
    };
  },
});
