import { failureOf, wasRefused } from "../../conversation/symptoms.js";
import type { Excerpt } from "../../conversation/types.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { objectsAt } from "../../support/json.js";
import { expectSuccess } from "../expectations.js";

export default defineRule({
  id: "session/delete",
  severity: "error",
  summary: "session/delete succeeds, also a second time, and the session leaves the list",
  fix: "Remove the session from storage and return {}, whether or not it is there.",
  source: spec("session-delete#semantics"),
  covers: ["DELETE-001", "DELETE-002", "DELETE-003"],
  feature: "sessionCapabilities.delete",
  unexercised: "no session was deleted",
  create(context) {
    const deleted = new Map<unknown, Excerpt>();
    return {
      settled(request) {
        const { method, params, result, session, probe, at, endedAt } = request;
        if (method === "session/delete" && session) {
          expectSuccess(context, request, "refused", "sessionCapabilities.delete");
          if (result) deleted.set(params.sessionId, context.here());
        } else if (probe === "delete-again" && deleted.has(params.sessionId) && wasRefused(request)) {
          context.report({
            subject: "again",
            severity: "warning",
            message: `Deleting a session that was deleted already ${failureOf(request)}.`,
            evidence: [at, endedAt],
          });
        }
        for (const { sessionId } of method === "session/list" ? objectsAt(result, "sessions") : []) {
          const deletion = deleted.get(sessionId);
          if (deletion && deletion.event < at.event)
            context.report({
              subject: "still-listed",
              message: "A deleted session is still listed.",
              evidence: [deletion, endedAt],
            });
        }
      },
    };
  },
});
