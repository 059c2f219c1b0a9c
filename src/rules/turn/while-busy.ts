import { wasRefused } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { specV2 } from "../../protocol/sources.js";

export default defineRule({
  id: "turn/while-busy",
  severity: "error",
  protocolVersion: 2,
  summary: "A prompt is not refused because work is running",
  harm: "The user cannot send a prompt while the agent is at work.",
  rank: "broken",
  fix: "Insert such a prompt at once, or hold it, with its response pending, until the work has ended.",
  source: specV2("prompt-lifecycle"),
  explains: ["turn/completes"],
  keyword: "MUST",
  unexercised: "no prompt that was sent during a turn could be judged",
  fields: ["/error"],
  create: ({ report, pass, conversation }) => ({
    settled(request) {
      const { turn, during, refusal, receipt, at } = request;
      if (!turn || during?.session !== turn.session) return;
      if (receipt) pass();
      else if (
        refusal &&
        refusal.error.code !== ERROR.cancelled &&
        !turn.cancel &&
        !turn.session.closed &&
        wasRefused(request, conversation)
      )
        report({
          subject: "refused",
          message: `A prompt that was sent during a turn ${failureOf(request)}.`,
          evidence: [during.at, at, refusal.at],
          failed: [request],
        });
    },
  }),
});
