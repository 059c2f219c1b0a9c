import { defineRule } from "../../judge/engine/rule.js";
import { isOn } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { objectsAt } from "../../support/json.js";

const GATES = new Map([
  ["plan_update", "plan"],
  ["plan_removed", "plan"],
  ["notice", "session.notices"],
  ["compaction_update", "session.compaction"],
  ["compaction_summary_chunk", "session.compaction"],
  ["subagent_update", "subagents"],
  ["session_message", "subagents"],
  ["session_message_chunk", "subagents"],
]);

export default defineRule({
  id: "capability/updates",
  severity: "error",
  summary: "Plan updates, notices, compaction and subagent traffic come only where the client offered them",
  harm: "The client drops these updates, so the user misses plans, notices or a subagent's work.",
  rank: "misleading",
  fix: "Check the capability in initialize first. Desktop is not known to offer any of these.",
  protocolVersion: 1,
  source: spec("initialization#client-capabilities"),
  keyword: "MUST",
  covers: ["CLIENTCAP-004", "CLIENTCAP-005", "CLIENTCAP-006", "CLIENTCAP-007"],
  unexercised: "no turn gave a valid stop reason",
  fields: ["/params/update/sessionUpdate"],
  reportsEveryFault: true,
  create({ report, pass, conversation }) {
    const judge = (what: string, capability: string | undefined): void => {
      const { offered } = conversation.connection;
      if (capability && offered && !isOn(offered, capability))
        report({ subject: capability, message: `${what} was sent, but the client did not offer ${capability}.` });
    };
    return {
      update: ({ kind }) => judge(kind, GATES.get(kind)),
      toolCall: ({ body }) =>
        objectsAt(body, "content").some(({ type }) => type === "session") &&
        judge("Tool content of type session", "subagents"),
      turn: ({ stopReason, connection }) => stopReason && connection.offered && pass(),
    };
  },
});
