import type { Excerpt } from "../../conversation/types.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { LIMITS } from "../../support/limits.js";
import { clip } from "../../support/text.js";

export default defineRule({
  id: "session/update-before-response",
  severity: "warning",
  summary: "No update names a session before session/new has returned it",
  fix: "Send the result of session/new first. A client drops updates for a session that it does not know yet.",
  source: spec("session-setup#creating-a-session"),
  unexercised: "no session was opened",
  create({ report, pass, here }) {
    const early = new Map<string, Excerpt>();
    return {
      update({ session, sessionId }) {
        if (!session && early.size < LIMITS.findingsPerRule && !early.has(clip(sessionId)))
          early.set(clip(sessionId), here());
      },
      settled({ method, result, session }) {
        if (method !== "session/new" || !result || !session) return;
        const update = early.get(clip(session.id));
        early.delete(clip(session.id));
        if (update)
          report({
            subject: "session/new",
            message: "An update came before the result of session/new.",
            evidence: [update, here()],
          });
        else pass();
      },
    };
  },
});
