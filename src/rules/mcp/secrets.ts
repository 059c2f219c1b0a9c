import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { CANARY } from "../../trace/events.js";

const SECRET = `${CANARY}-mcp-secret`;

export default defineRule({
  id: "mcp/secrets",
  severity: "warning",
  summary: "An MCP server's env and headers stay out of stdout, stderr and command lines",
  fix: "Leave env and headers out of what you log, and pass env to the server as its environment.",
  source: spec("session-setup#mcp-servers"),
  covers: ["SESSION-006"],
  unexercised: "no MCP server was passed",
  create({ report, pass }) {
    let planted = false;
    const leaked = (place: string): void =>
      report({ subject: place, message: `A secret of an MCP server appeared in ${place}.` });
    return {
      request({ probe }) {
        planted ||= probe?.startsWith("mcp-") === true;
      },
      message: ({ json }) => planted && JSON.stringify(json).includes(SECRET) && leaked("stdout"),
      observation(event) {
        if (event.event === "stderr" && planted && event.text.includes(SECRET)) leaked("stderr");
        if (event.event === "mcp" && event.canaryInArgs) leaked("its arguments");
        else if (event.event === "mcp") pass();
      },
    };
  },
});
