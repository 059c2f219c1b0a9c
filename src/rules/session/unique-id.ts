import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { Excerpt, ObservedSession } from "../../session/types.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "session/unique-id",
  severity: "error",
  summary: "Each new session has an id of its own",
  harm: "Two conversations become one, and one may replace the other.",
  rank: "unsafe",
  fix: "Make a fresh id, such as a UUID, for every session/new.",
  source: spec("session-setup#session-id"),
  keyword: "MUST",
  covers: ["SESSION-002"],
  unexercised: "no session/new succeeded in a process that had another session",
  fields: ["/result/sessionId"],
  create({ report, pass, here }) {
    const seen = new Map<ObservedSession, Excerpt>();
    return {
      settled({ method, result, session, connection }) {
        if (method !== "session/new" || !result || !session) return;
        const earlier = seen.get(session);
        if (earlier)
          report({
            subject: "session/new",
            message: `Two sessions got the id ${show(session.id)}.`,
            evidence: [earlier, here()],
          });
        else if (connection.sessions.size > 1) pass();
        seen.set(session, here());
      },
    };
  },
});
