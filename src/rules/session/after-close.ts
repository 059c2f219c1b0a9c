import { defineRule } from "../../judge/engine/rule.js";
import { endsSession } from "../../protocol/methods.js";
import { specV2 } from "../../protocol/sources.js";
import type { ClientRequest, ObservedSession } from "../../session/types.js";
import { asString } from "../../support/json.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "session/after-close",
  severity: "error",
  protocolVersion: 2,
  summary: "Nothing names a session once its close has been answered",
  harm: "The client gets messages for a conversation that the user has closed.",
  rank: "cosmetic",
  fix: "Stop the session's work, its background work and its subagents, and send their last updates, before you answer session/close.",
  source: specV2("session-setup"),
  explains: ["session/close", "cancel/late-update"],
  keyword: "MUST",
  unexercised: "the client did not wait for more after a close",
  fields: ["/params/sessionId"],
  create({ report, pass, here, conversation }) {
    const closes = new Map<ObservedSession, ClientRequest>();
    const judge = (id: unknown, what: string): void => {
      const session = conversation.connection.sessions.get(asString(id));
      const root = session?.child?.root ?? session;
      const close = root?.closed ? closes.get(root) : undefined;
      if (!close) return;
      report({
        subject: close.method,
        message: `${what} named the session after the result of ${close.method}.`,
        evidence: [close.endedAt, here()],
        cause: [root?.lastTurn?.at],
      });
    };
    return {
      settled(request) {
        if (endsSession(request.method) && request.session && request.result) closes.set(request.session, request);
      },
      update: ({ sessionId, kind }) => closes.size > 0 && judge(sessionId, `The update ${show(kind)}`),
      agentRequest: ({ method, params }) => judge(params.sessionId, method),
      observation: ({ event }) => event === "quiet" && [...closes.keys()].some(({ closed }) => closed) && pass(),
    };
  },
});
