import { hung, wasRefused } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { NO_STOP_REASON } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import type { ClientRequest, ObservedSession } from "../../session/types.js";
import { show } from "../../support/text.js";
import { expectSuccess, inV1 } from "../helpers.js";
import { tiesOfWrongStop } from "../origins.js";

export default defineRule({
  id: "session/close",
  severity: "error",
  summary: "session/close succeeds, and ends a running turn as cancelled",
  harm: "The user closes a conversation, and it stays open, or its turn does not end as stopped.",
  rank: "broken",
  fix: 'Treat session/close as a cancel: stop the turn, answer its prompt with "cancelled", then free the session.',
  inV2: {
    fix: 'Treat session/close as a cancel: stop the work, send a state_update of "idle" with "stopReason": "cancelled", and only then respond.',
  },
  source: spec("session-setup#closing-a-session"),
  explains: ["process/hang", "turn/completes"],
  keyword: "MUST",
  covers: ["CLOSE-001", "CLOSE-002", "CLOSE-003"],
  feature: "sessionCapabilities.close",
  unexercised: "no close of an open session could be judged",
  create(context) {
    const { report, conversation } = context;
    const closes = new Map<ObservedSession, ClientRequest>();
    return {
      settled(request) {
        const { method, session, sessionState, error, connection } = request;
        if (method === "session/delete" && session && connection.version === 2) closes.set(session, request);
        if (method !== "session/close") return;
        if (session) {
          closes.set(session, request);
          expectSuccess(context, request, "refused", "sessionCapabilities.close");
        } else if (sessionState === "closed" && error) {
          const message = `Closing a session that was closed already gives an error.${inV1(request, " That is allowed.") ?? ""}`;
          report({
            subject: "again",
            harm: "A client that closes a conversation twice gets an error.",
            rank: "cosmetic",
            severity: inV1(request, "note" as const) ?? "warning",
            keyword: "SHOULD",
            message,
            fix: "Returning {} spares a client from handling it.",
          });
        }
      },
      turn(turn) {
        const close = closes.get(turn.session);
        if (turn.disturbedBy !== "close" || !close || close.error || turn.givenStopReason === "cancelled") return;
        const wasHeld = turn.modelCalls.some(({ heldAt }) => heldAt && heldAt.event < close.at.event);
        const gotNoIdle = turn.givenStopReason === NO_STOP_REASON && turn.endedAt?.event === close.endedAt?.event;
        const mayBeRace = !gotNoIdle && !wasHeld && awakeBetween(close.at, turn.endedAt) < PATIENCE.readingClose;
        // A turn that ends by itself does so with a stop reason, if its model works at all.
        const isOwnError =
          conversation.proven &&
          wasRefused(turn, conversation) &&
          !(turn.refusal && turn.error?.code === ERROR.notFound);
        if (!isOwnError && !hung(turn, conversation) && (turn.ending !== "result" || mayBeRace)) return;
        report({
          subject: "mid-turn",
          message: gotNoIdle
            ? `${close.method} was answered while the turn was running, with no cancelled idle before it.`
            : `The session was closed, but its prompt ${failureOf(turn) ?? `ended with ${show(turn.givenStopReason)}`}. Expected "cancelled".`,
          evidence: [close.at, turn.endedAt],
          mayFollow: tiesOfWrongStop(turn, true).mayFollow,
          failed: [turn],
          cause: [turn.invalid ? turn.repliedAt : undefined],
        });
      },
    };
  },
});
