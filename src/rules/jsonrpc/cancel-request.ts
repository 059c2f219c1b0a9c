import { excuseForTimeout, failureOf, isCircumstantial } from "../../conversation/symptoms.js";
import { defineRule } from "../../judge/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";
import { expectReply } from "../expectations.js";

export default defineRule({
  id: "jsonrpc/cancel-request",
  severity: "error",
  summary: "$/cancel_request breaks nothing, and a prompt that it hits still gets a result or error -32800",
  fix: "Ignore $/cancel_request, or stop the work and answer the request with a result or error -32800.",
  source: spec("cancellation"),
  covers: ["JSONRPC-006", "JSONRPC-007"],
  unexercised: "no $/cancel_request was sent",
  create: (context) => ({
    settled(request) {
      if (request.probe === "after-cancel-request")
        expectReply(context, request, "unknown-id", "After a $/cancel_request for an unknown id, the next request");
    },
    turn(turn) {
      if (turn.disturbedBy !== "cancel-request") return;
      const { ending, error, at, endedAt } = turn;
      const isWrongError = ending === "error" && error && error.code !== ERROR.cancelled && !isCircumstantial(error);
      if (isWrongError || (ending === "timeout" && !excuseForTimeout(turn))) {
        context.report({
          subject: "prompt",
          message: `A prompt that was hit by $/cancel_request ${failureOf(turn)}.`,
          evidence: [at, endedAt],
        });
      } else if (ending === "result" || error?.code === ERROR.cancelled) context.pass();
    },
  }),
});
