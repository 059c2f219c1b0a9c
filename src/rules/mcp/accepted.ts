import { defineRule } from "../../judge/engine/rule.js";
import { isOn } from "../../protocol/accessors.js";
import { agentFeaturesOf } from "../../protocol/handshake.js";
import { spec } from "../../protocol/sources.js";
import { objectsAt, stringAt } from "../../support/json.js";
import { expectSuccess, isForItsParams } from "../helpers.js";

export default defineRule({
  id: "mcp/accepted",
  severity: "error",
  summary: "session/new accepts a stdio MCP server, and an HTTP or SSE one where advertised",
  harm: "A user who has set up an MCP server cannot open a session.",
  rank: "broken",
  fix: "Accept the servers in mcpServers. Every agent must support stdio ones, whose entries have no `type`.",
  inV2: { fix: "Accept the servers in mcpServers, of each transport that session.mcp advertises." },
  source: spec("session-setup#mcp-servers"),
  keyword: "MUST",
  covers: ["SESSION-003"],
  unexercised: "no session with an MCP server could be judged",
  create: (context) => ({
    settled(request) {
      const { method, params, mistake, connection } = request;
      if (method !== "session/new" || mistake) return;
      const kinds = new Set(objectsAt(params, "mcpServers").map((server) => stringAt(server, "type") ?? "stdio"));
      const isOwed = (kind: string): boolean =>
        isOn(connection.features ?? agentFeaturesOf({}), `mcpCapabilities.${kind}`);
      const kind = [...kinds].find((known) => known !== "stdio") ?? [...kinds][0];
      if (kind && [...kinds].every(isOwed) && isForItsParams(request, context.conversation))
        expectSuccess(context, request, kind);
    },
  }),
});
