import { wasRefused } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { advertises } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import type { ClientRequest, Excerpt } from "../../session/types.js";
import { objectsAt } from "../../support/json.js";

export default defineRule({
  id: "session/delete",
  severity: "error",
  summary:
    "session/delete succeeds for a session that is not active, also a second time, and the session leaves the list",
  harm: "The user cannot get rid of a conversation.",
  rank: "broken",
  fix: "Remove the session from storage and return {}, whether or not it is there.",
  source: spec("session-delete#semantics"),
  covers: ["DELETE-001", "DELETE-002", "DELETE-003"],
  feature: "sessionCapabilities.delete",
  unexercised: "no delete of a known session could be judged",
  create({ report, pass, notExercised, here, conversation }) {
    const deleted = new Map<unknown, { at: Excerpt; wasActive: boolean }>();
    const judgeRefusal = (request: ClientRequest): void => {
      const { sessionState, error, at, endedAt } = request;
      const fault = { evidence: [at, endedAt], failed: [request] };
      if (sessionState === "active" && error?.code !== ERROR.methodNotFound) {
        const message = `Deleting an active session ${failureOf(request)}. The spec leaves that to the agent.`;
        notExercised("the agent refused to delete an active session, as it may");
        report({
          ...fault,
          subject: "active",
          severity: "note",
          message,
          fix: "Closing the session first spares a client from doing so.",
        });
      } else if (sessionState === "deleted" || sessionState === "unknown") {
        const which = sessionState === "deleted" ? "was deleted already" : "it does not know";
        report({
          ...fault,
          subject: "again",
          harm: "The user gets an error for a conversation that is gone already.",
          rank: "cosmetic",
          severity: "warning",
          message: `Deleting a session that ${which} ${failureOf(request)}.`,
        });
      } else {
        const severity = error?.code === ERROR.notFound ? "warning" : "error";
        report({ ...fault, subject: "refused", severity, message: `session/delete ${failureOf(request)}.` });
      }
    };
    return {
      settled(request) {
        const { method, params, result, sessionState, connection, at, endedAt } = request;
        if (method === "session/delete" && !request.mistake && advertises(connection.features, method)) {
          if (wasRefused(request, conversation)) judgeRefusal(request);
          if (result && sessionState !== "deleted")
            deleted.set(params.sessionId, { at: here(), wasActive: sessionState === "active" });
          if (result) pass();
        }
        for (const { sessionId } of method === "session/list" ? objectsAt(result, "sessions") : []) {
          const deletion = deleted.get(sessionId);
          if (!deletion || deletion.at.event > at.event) continue;
          report({
            subject: "still-listed",
            severity: deletion.wasActive ? "note" : "error",
            message: deletion.wasActive
              ? "A session that was deleted while active is still listed."
              : "A deleted session is still listed.",
            evidence: [deletion.at, endedAt],
          });
        }
      },
    };
  },
});
