import { defineRule } from "../../judge/engine/rule.js";
import { FLAWS } from "./flaws.js";
import { type Found, sessionFlaws } from "./session-flaws.js";
import { toolFlaws } from "./tool-flaws.js";

export default defineRule({
  id: "client/drops",
  severity: "warning",
  summary: "The agent sends nothing that this client rejects, drops or shows wrongly",
  harm: "The user of that client does not see what the agent meant to show or ask.",
  rank: "misleading",
  fix: "Send it in the form that the finding names, which other clients take too.",
  protocolVersion: 1,
  explains: ["jsonrpc/request-refused"],
  isFor: ({ drops }) => Object.keys(drops).length > 0,
  isPerClient: true,
  unexercised: "no turn gave a stop reason",
  reportsEveryFault: true,
  create(context) {
    const found: Found = (flaw, more) => {
      const { title, drops } = context.conversation.connection.client;
      const { did, ...fault } = FLAWS[flaw];
      if (drops[flaw])
        context.report({ ...fault, subject: flaw, message: `${did}. ${title} ${drops[flaw]}.`, ...more });
    };
    const [ofSessions, ofTools] = [sessionFlaws(context, found), toolFlaws(context, found)];
    return {
      ...ofSessions,
      ...ofTools,
      agentRequest(request) {
        ofSessions.agentRequest?.(request);
        ofTools.agentRequest?.(request);
      },
      turn: ({ stopReason }) => stopReason && context.pass(),
    };
  },
});
