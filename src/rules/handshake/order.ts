import { wasRefused } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { specV2 } from "../../protocol/sources.js";
import type { AgentProcess } from "../../session/types.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "handshake/order",
  severity: "error",
  protocolVersion: 2,
  summary: "Nothing starts before initialize has succeeded, which may be repeated only until another request comes",
  harm: "The client and the agent may disagree on what was settled, so that the connection fails.",
  rank: "broken",
  fix: "Send no request or update until you have answered initialize. Take it again until any other request comes, and answer it with error -32600 after that.",
  source: specV2("initialization"),
  explains: ["jsonrpc/error-code", "handshake/negotiation"],
  keyword: "MUST",
  unexercised: "initialize did not succeed",
  create({ report, pass, conversation }) {
    const beforeHandshake = (what: () => string): void => {
      const { offered, initializeResult } = conversation.connection;
      if (offered && !initializeResult)
        report({ subject: "early", message: `The agent sent ${what()} before initialize had succeeded.` });
    };
    const greeted = new Set<AgentProcess>();
    return {
      agentRequest: ({ method }) => beforeHandshake(() => method),
      update: ({ kind }) => beforeHandshake(() => `the update ${show(kind)}`),
      settled(request) {
        const { method, mistake, result, connection, at, endedAt } = request;
        if (method !== "initialize") return;
        const evidence = [at, endedAt];
        if (mistake === "late-initialize" && result)
          report({ subject: "late", message: "initialize succeeded a second time, after other requests.", evidence });
        else if (!mistake && greeted.has(connection) && wasRefused(request, conversation))
          report({
            subject: "repeat",
            message: `A second initialize, with no other request before it, ${failureOf(request)}.`,
            evidence,
            failed: [request],
          });
        else if (result) pass();
        if (result) greeted.add(connection);
      },
    };
  },
});
