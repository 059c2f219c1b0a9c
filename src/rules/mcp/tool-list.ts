import { defineRule } from "../../judge/engine/rule.js";
import { mcpSpec } from "../../protocol/sources.js";
import { onLaterLooks } from "./looks.js";

export default defineRule({
  id: "mcp/tool-list",
  severity: "note",
  summary: "All pages of an MCP server's tools are read, and read again when the server says that they have changed",
  harm: "Some of the user's MCP tools are missing or out of date.",
  rank: "broken",
  fix: "Call tools/list again with each `nextCursor` as `cursor`, until there is none.",
  source: mcpSpec("server/tools#listing-tools"),
  needsModel: true,
  unexercised: "the agent listed the tools of no MCP server that has pages",
  create: ({ report, pass }) =>
    onLaterLooks(({ gotNextPage, gotNewList }) => {
      if (gotNextPage || gotNewList) pass();
      if (gotNextPage === false)
        report({
          subject: "next-page",
          message: "tools/list gave a nextCursor, but the agent never asked for that page, so its tools are lost.",
        });
      if (gotNewList === false)
        report({
          subject: "changed",
          message:
            "An MCP server said that its tools had changed, and a turn later the agent had not listed them again.",
          fix: "On notifications/tools/list_changed, call tools/list again.",
        });
    }),
});
