import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { ClientRequest, ObservedSession } from "../../session/types.js";
import { objectsAt } from "../../support/json.js";
import { show } from "../../support/text.js";
import { judgingTurnRequests } from "../model/requests.js";
import { ServerGivers } from "./givers.js";

export default defineRule({
  id: "mcp/isolation",
  severity: "warning",
  summary: "An MCP server's tool is offered only in the session that was given the server",
  harm: "One conversation can use another's MCP tools, with its credentials.",
  rank: "unsafe",
  fix: "Keep MCP connections and their tools in the session, not in the process or by folder. A server carries its own session's credentials.",
  source: spec("session-setup#mcp-servers"),
  needsModel: true,
  unexercised: "no session without MCP servers had a turn after another was offered a server's tool",
  create(context) {
    const givers = new ServerGivers();
    /** By the mark of a server's tool. */
    const giverOf = new Map<string, ClientRequest>();
    const offeredAtHome = new Set<string>();
    const withServers = new Set<ObservedSession | undefined>();
    return {
      settled(request) {
        givers.note(request);
        if (objectsAt(request.params, "mcpServers").length > 0) withServers.add(request.session);
      },
      observation(event) {
        const giver = event.event === "mcp" && givers.of(event.server);
        if (giver && event.tool && !giverOf.has(event.tool)) giverOf.set(event.tool, giver);
      },
      ...judgingTurnRequests(context, ({ tools }, { session }) => {
        const offered = tools.flatMap(({ marks = [] }) => marks).filter((mark) => giverOf.has(mark));
        // It may have been given the same server.
        if (withServers.has(session)) {
          for (const mark of offered) offeredAtHome.add(mark);
          return undefined;
        }
        // An agent may store a session's servers, and start them again on a load that names none.
        const giver = offered.map((mark) => giverOf.get(mark)).find((other) => other?.session?.id !== session.id);
        if (!giver) return offeredAtHome.size > 0 && offered.length === 0 ? [] : undefined;
        return [
          {
            subject: "other-session",
            message: `Session ${show(session.id, 40)} was given no MCP server, but its model is offered the tool of the one given to session ${show(giver.session?.id, 40)}.`,
            evidence: [giver.at],
          },
        ];
      }),
    };
  },
});
