import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { specV2 } from "../../protocol/sources.js";

export default defineRule({
  id: "cancel/held-prompt",
  severity: "error",
  protocolVersion: 2,
  summary: "A cancel gives error -32800 to the prompts that were held behind the turn",
  harm: "The user presses Stop, and a prompt that they had queued runs anyway.",
  rank: "unsafe",
  fix: "On session/cancel, take every prompt that is not yet inserted out of the queue, and answer it with error -32800.",
  source: specV2("prompt-lifecycle"),
  explains: ["cancel/stop-reason", "cancel/model-request-aborted", "turn/completes"],
  keyword: "MUST",
  unexercised: "no prompt that was still held when its session was cancelled could be judged",
  create: ({ report, pass }) => ({
    turn(turn) {
      const { cancel, previous, receipt, refusal, at, endedAt } = turn;
      const aheadEnded = previous?.cancel?.at.event === cancel?.at.event ? previous?.endedAt : undefined;
      if (!cancel || !aheadEnded) return;
      if (refusal?.error.code === ERROR.cancelled) return pass();
      const ranAfterwards = receipt && receipt.at.event > aheadEnded.event && receipt.at.event !== endedAt?.event;
      if (!ranAfterwards && !(refusal && refusal.at.event > cancel.at.event)) return;
      report({
        subject: refusal ? "code" : "inserted",
        message: `A prompt was held when the cancel came, and then ${refusal ? failureOf(turn) : "was inserted"}. Expected error ${ERROR.cancelled}.`,
        evidence: [at, cancel.at, aheadEnded, receipt?.at ?? refusal?.at],
        failed: [turn],
      });
    },
  }),
});
