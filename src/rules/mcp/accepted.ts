import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { expectSuccess } from "../expectations.js";

export default defineRule({
  id: "mcp/accepted",
  severity: "error",
  summary: "session/new accepts a stdio MCP server, and an HTTP one where advertised",
  fix: "Accept the servers in mcpServers. Every agent must support stdio ones, whose entries have no `type`.",
  source: spec("session-setup#mcp-servers"),
  covers: ["SESSION-003"],
  unexercised: "no MCP server was passed",
  create: (context) => ({
    settled(request) {
      if (request.probe === "mcp-stdio" || request.probe === "mcp-http")
        expectSuccess(context, request, request.probe.replace("mcp-", ""));
    },
  }),
});
