import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { isOverHttp } from "./looks.js";

export default defineRule({
  id: "mcp/credentials",
  severity: "warning",
  summary: "An MCP server gets the env or the headers of its entry",
  harm: "An MCP server that needs a token does not work.",
  rank: "broken",
  fix: "They come as a list of { name, value }. Turn that into the server's environment, or into the headers of each request.",
  source: spec("session-setup#mcp-servers"),
  unexercised: "the agent connected to no MCP server of the harness",
  create: ({ report, pass }) => ({
    observation(event) {
      if (event.event !== "mcp" || event.state !== "initialized" || event.gotSecret === undefined) return;
      const field = isOverHttp(event.server) ? "headers" : "env";
      if (event.gotSecret) pass();
      else
        report({
          subject: field,
          message: `The ${event.server} MCP server did not get the \`${field}\` of its entry, so a server that needs a token would fail.`,
        });
    },
  }),
});
