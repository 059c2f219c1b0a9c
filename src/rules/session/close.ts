import { failureOf } from "../../conversation/symptoms.js";
import type { Request, Session } from "../../conversation/types.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { show } from "../../support/text.js";
import { expectSuccess } from "../expectations.js";

/** A turn that ends this soon after the close may have ended before the close was read. */
const RACE_MS = 1500;

export default defineRule({
  id: "session/close",
  severity: "error",
  summary: "session/close succeeds, and ends a running turn as cancelled",
  fix: 'Treat session/close as a cancel: stop the turn, answer its prompt with "cancelled", then free the session.',
  source: spec("session-setup#closing-a-session"),
  covers: ["CLOSE-001", "CLOSE-002", "CLOSE-003"],
  feature: "sessionCapabilities.close",
  unexercised: "no session was closed",
  create(context) {
    const closes = new Map<Session, Request>();
    return {
      settled(request) {
        const { method, session, probe, error } = request;
        if (method !== "session/close") return;
        if (session) {
          closes.set(session, request);
          expectSuccess(context, request, "refused", "sessionCapabilities.close");
        } else if (probe === "close-again" && error) {
          const message = "Closing a session that was closed already gives an error. That is allowed.";
          context.report({
            subject: "again",
            severity: "note",
            message,
            fix: "Returning {} spares a client from handling it.",
          });
        }
      },
      turn(turn) {
        const close = closes.get(turn.session);
        if (turn.disturbedBy !== "close" || !close || close.error || turn.stopReason === "cancelled" || turn.invalid)
          return;
        const wasHeld = turn.modelCalls.some(({ heldAt }) => heldAt && heldAt.event < close.at.event);
        if (!wasHeld && (turn.endedAt?.t ?? 0) - close.at.t < RACE_MS) return;
        const how = turn.stopReason ? `ended with ${show(turn.stopReason)}` : failureOf(turn);
        if (how && turn.ending !== "exit")
          context.report({
            subject: "mid-turn",
            message: `The session was closed, but its prompt ${how}. Expected "cancelled".`,
            evidence: [close.at, turn.endedAt],
          });
      },
    };
  },
});
