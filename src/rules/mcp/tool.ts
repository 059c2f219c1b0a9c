import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { followedCalls } from "../../session/followed-calls.js";
import { MAY_HAVE_DECLINED, mayBeBlockedByReview } from "../../session/tool-effects.js";
import { isInReadOnlyMode } from "../../session/turn-facts.js";
import type { ClientRequest, Excerpt } from "../../session/types.js";
import { listed, show } from "../../support/text.js";
import type { McpFacts } from "../../trace/events.js";
import { marksIn } from "../../trace/marks.js";
import { judgingTurnRequests, marksHeld } from "../model/requests.js";
import { ServerGivers } from "./givers.js";
import { refusalIn } from "./looks.js";

/** A tool through which the model finds or calls others. */
const GATEWAY = /tool.*search|search.*tool|(use|call|invoke|list|load|find).*tool|^mcp$/i;

interface Server extends McpFacts {
  giver: ClientRequest;
  /** Where it was first seen to be connected, and last looked at. */
  connectedAt: Excerpt;
  at: Excerpt;
}

export default defineRule({
  id: "mcp/tool",
  severity: "warning",
  summary: "An MCP server's tool is offered to the model, a call reaches the server, and its result reaches the model",
  harm: "The model cannot use the user's MCP tools.",
  rank: "broken",
  fix: "Add what tools/list gives to the tools of the session's requests, also after a load or resume.",
  source: spec("session-setup#mcp-servers"),
  needsModel: true,
  unexercised: "no call of the tool of an MCP server of the harness could be followed",
  create(context) {
    const { report, pass, notExercised, here } = context;
    const givers = new ServerGivers();
    const servers = new Map<string, Server>();
    const offers = judgingTurnRequests(context, ({ tools, messages }, turn) => {
      const own = [...servers.values()].find(
        ({ giver, connectedAt }) => giver.session === turn.session && connectedAt.event < turn.at.event,
      );
      if (!own?.tool || tools.some(({ marks }) => marks?.includes(own.tool ?? ""))) return undefined;
      if (tools.some(({ name, form }) => GATEWAY.test(name) || form?.listsTools) || marksHeld(messages).has(own.tool)) {
        notExercised(
          "the agent offers MCP tools through another tool or its instructions, and the scripted model did not get to the one of the harness",
        );
        return undefined;
      }
      const offered = listed(tools.map(({ name }) => name)) || "none";
      const message = `The agent connected to the MCP server given in ${own.giver.method}, but does not offer its tool to the model. It offers ${offered}.${refusalIn(own)}`;
      return [{ subject: "not-offered", message, evidence: [own.giver.at, own.connectedAt] }];
    });
    return {
      modelRequest: offers.modelRequest,
      settled: (request) => givers.note(request),
      observation(event) {
        const giver = event.event === "mcp" && event.state === "initialized" && givers.of(event.server);
        if (giver && event.tool)
          servers.set(event.tool, {
            ...event,
            giver,
            at: here(),
            connectedAt: servers.get(event.tool)?.connectedAt ?? here(),
          });
      },
      turn(turn) {
        offers.turn?.(turn);
        for (const { id, name, input, request, result, isBesideRefusal, evidence } of followedCalls(turn)) {
          const server = servers.get(marksIn(name)[0] ?? "");
          const [query] = marksIn(input);
          if (!server || !query || isBesideRefusal || server.at.event < (turn.endedAt?.event ?? 0)) continue;
          // An agent may stop at its limit of rounds, with its last call unanswered.
          if (!request.followUp && turn.stopReason === "max_turn_requests") continue;
          const told = `The model was told ${result?.tail ? show(result.tail, 200) : "nothing"}.`;
          // An agent may put the output beside the result, but what comes before belongs to earlier calls.
          const parts = request.followUp?.parts ?? [];
          const sinceResult = result ? parts.slice(parts.indexOf(result)) : parts;
          const wasCalled = server.called?.includes(query);
          if (!wasCalled && (isInReadOnlyMode(turn) || mayBeBlockedByReview(turn, request, id)))
            notExercised(MAY_HAVE_DECLINED);
          else if (!wasCalled)
            report({
              subject: "not-called",
              message: `The model called an MCP tool, but no call with its arguments reached the server.${refusalIn(server)} ${told}`,
              fix: "Send tools/call to the server that listed the tool, with the name that it gave and the model's arguments.",
              evidence,
            });
          else if (sinceResult.some(({ marks }) => marks?.includes(server.result ?? ""))) pass();
          else
            report({
              subject: server.failed?.includes(query) ? "error-result" : "result",
              message: `The MCP tool ${show(name)} gave a result, which did not reach the model. ${told}`,
              fix: "Give the model every text in the result's `content` list, also if it has `isError`. Over HTTP, the reply may come as an event stream.",
              evidence,
            });
        }
      },
    };
  },
});
