import { errorIsExcused, hung } from "../../conversation/excuses.js";
import { failureOf } from "../../conversation/failures.js";
import { defineRule } from "../../judge/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";
import { expectReply } from "../expectations.js";
import { NO_REPLY } from "../explanations.js";

export default defineRule({
  id: "jsonrpc/cancel-request",
  severity: "error",
  summary: "$/cancel_request breaks nothing, and a prompt that it hits still gets a result or error -32800",
  fix: "Ignore $/cancel_request, or stop the work and answer the request with a result or error -32800.",
  source: spec("cancellation"),
  explains: [...NO_REPLY, "turn/completes"],
  keyword: "MUST",
  covers: ["JSONRPC-006", "JSONRPC-007"],
  unexercised: "no $/cancel_request could be judged",
  create: (context) => ({
    settled(request) {
      if (request.follows === "cancel-request")
        expectReply(context, request, "unknown-id", "After a $/cancel_request for an unknown id, the next request");
    },
    turn(turn) {
      if (turn.disturbedBy !== "cancel-request") return;
      const { conversation } = context;
      const { ending, error, at, endedAt } = turn;
      const isWrongError = ending === "error" && error?.code !== ERROR.cancelled && !errorIsExcused(turn, conversation);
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
