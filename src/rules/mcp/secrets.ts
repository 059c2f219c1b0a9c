import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { stringsIn } from "../../support/json.js";
import { MCP_CANARY } from "../../trace/marks.js";

export default defineRule({
  id: "mcp/secrets",
  severity: "warning",
  summary: "An MCP server's env and headers stay out of stdout, stderr and command lines",
  harm: "The user's MCP tokens end up in logs, or where other processes can read them.",
  rank: "unsafe",
  fix: "Leave env and headers out of what you log, and pass env to the server as its environment.",
  source: spec("session-setup#mcp-servers"),
  covers: ["SESSION-006"],
  unexercised: "the agent was not seen to contact an MCP server of the harness",
  readsChunks: true,
  create({ report, pass }) {
    let planted = false;
    const leaked = (place: string): void =>
      report({ subject: place, message: `A secret of an MCP server appeared in ${place}.` });
    return {
      request({ params }) {
        planted ||= stringsIn(params.mcpServers).includes(MCP_CANARY);
      },
      message: ({ json }) => planted && JSON.stringify(json).includes(MCP_CANARY) && leaked("stdout"),
      observation(event) {
        if (event.event === "stderr" && planted && event.text.includes(MCP_CANARY)) leaked("stderr");
        if (event.event === "mcp" && event.canaryInArgs) leaked("its arguments");
        else if (event.event === "mcp" && event.state !== "absent") pass();
      },
    };
  },
});
