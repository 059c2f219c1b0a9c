import { defineRule } from "../../judge/engine/rule.js";
import { isFinal } from "../../protocol/accessors.js";
import { specV2 } from "../../protocol/sources.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "tool/status-order",
  severity: "error",
  protocolVersion: 2,
  summary: "A tool call's status never returns to pending, and stays once it is final",
  harm: "A tool call that is over, or under way, seems to start again.",
  rank: "misleading",
  fix: "Give each call an id of its own, and send no status after its last one. Leave `status` out of a permission request's tool call.",
  source: specV2("tool-calls"),
  keyword: "MUST",
  unexercised: "no tool call changed its status",
  fields: ["/params/update/status"],
  create: ({ report, pass, here }) => ({
    toolCall({ call, statusBefore, via }) {
      const { id, status, at, endedAt } = call;
      if (status === statusBefore) return;
      if (!isFinal(statusBefore) && status !== "pending") return pass();
      report({
        subject: isFinal(statusBefore) ? "after-final" : "pending",
        message: `The tool call ${show(id)} was ${show(statusBefore)}, and ${via === "permission" ? "a permission request" : "an update"} made it ${show(status)}.`,
        evidence: [isFinal(statusBefore) ? endedAt : at, here()],
      });
    },
  }),
});
