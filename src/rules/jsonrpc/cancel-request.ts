import { hung, wasRefused } from "../../judge/diagnosis/diagnosis.js";
import { actionBehind, damageTo } from "../../judge/diagnosis/turn-damage.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import type { RuleContext } from "../../judge/engine/rule.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";
import { wasSentDuring } from "../../session/client-actions.js";
import { succeeded } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { BROKEN_TURN, NO_REPLY } from "../explanations.js";
import { expectReply } from "../helpers.js";

/** In v2 a prompt that has its receipt is answered, so nothing is left of it to cancel. */
function judgeAfterReceipt({ report, pass, conversation }: RuleContext, turn: Turn): void {
  const damage = damageTo(turn, conversation);
  const culprit = damage ? actionBehind(turn, conversation) : undefined;
  if (culprit?.method === "$/cancel_request")
    report({
      subject: "answered-id",
      message: `$/cancel_request named a prompt that had its receipt, and the turn ${damage}.`,
      fix: "Ignore $/cancel_request for a request that you have answered. Only session/cancel stops a turn.",
      evidence: [turn.receipt?.at, culprit.at, turn.endedAt],
      failed: [turn],
    });
  else if (succeeded(turn)) pass();
}

export default defineRule({
  id: "jsonrpc/cancel-request",
  severity: "error",
  summary: "$/cancel_request breaks nothing, and a prompt that it hits still gets a result or error -32800",
  harm: "When the client takes one request back, the user's turn hangs or fails.",
  rank: "broken",
  fix: "Ignore $/cancel_request, or stop the work and answer the request with a result or error -32800.",
  source: spec("cancellation"),
  explains: [...NO_REPLY, ...BROKEN_TURN],
  keyword: "MUST",
  covers: ["JSONRPC-006", "JSONRPC-007"],
  unexercised: "no $/cancel_request could be judged",
  create: (context) => ({
    settled(request) {
      if (request.follows === "cancel-request")
        expectReply(context, request, "unknown-id", "After a $/cancel_request for an unknown id, the next request");
    },
    turn(turn) {
      const { conversation } = context;
      if (wasSentDuring(turn, "$/cancel_request")) judgeAfterReceipt(context, turn);
      if (turn.disturbedBy !== "cancel-request") return;
      const { ending, error, at, endedAt } = turn;
      const isWrongError = wasRefused(turn, conversation) && error?.code !== ERROR.cancelled;
      if (isWrongError || hung(turn, conversation)) {
        context.report({
          subject: "prompt",
          message: `A prompt that was hit by $/cancel_request ${failureOf(turn)}.`,
          evidence: [at, endedAt],
          failed: [turn],
        });
      } else if (ending === "result" || error?.code === ERROR.cancelled) context.pass();
    },
  }),
});
