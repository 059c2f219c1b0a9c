import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { ServerGivers } from "./givers.js";
import { isOverHttp, refusalIn } from "./looks.js";

const OVER_SSE =
  ' A server of type "sse" does not speak Streamable HTTP: open its url with GET, and post to the address in the stream\'s endpoint event. Or do not advertise mcpCapabilities.sse.';

export default defineRule({
  id: "mcp/connects",
  severity: "warning",
  summary: "An MCP server given in session/new, load or resume is started and initialized",
  harm: "The user's MCP tools are missing.",
  rank: "broken",
  fix: "Connect to each server in mcpServers, on a load or resume too. That is how an editor's user gives the agent their tools.",
  inV2: {
    fix: "Connect to each server in mcpServers, on a resume too. That is how a user gives the agent their tools.",
  },
  source: spec("session-setup#mcp-servers"),
  keyword: "SHOULD",
  covers: ["SESSION-004"],
  unexercised: "no turn ended well with an MCP server of the harness",
  create({ report, pass, here }) {
    const givers = new ServerGivers();
    return {
      settled: (request) => givers.note(request),
      observation(event) {
        if (event.event !== "mcp") return;
        const giver = givers.of(event.server);
        const isRemote = isOverHttp(event.server);
        const how =
          event.state === "started"
            ? `was ${isRemote ? "contacted" : "started"}, but never initialized`
            : "had not been contacted";
        const given = giver ? ` given in ${giver.method}` : "";
        const situation = giver && `${event.server} in ${giver.method}`;
        if (event.state === "initialized") pass(situation);
        else
          report({
            subject: event.server,
            situation,
            symptom: event.state,
            message: `After a whole turn, the ${event.server} MCP server${given} ${how}.${refusalIn(event)}`,
            fix:
              event.refused && `Correct the request that the server refused.${event.server === "sse" ? OVER_SSE : ""}`,
            evidence: [giver?.at, here()],
          });
      },
    };
  },
});
