import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { Excerpt } from "../../session/types.js";
import { stringAt } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { clip, show } from "../../support/text.js";
import { LOST_OUTPUT } from "../explanations.js";

export default defineRule({
  id: "session/known-session",
  severity: "error",
  summary: "Updates and requests name a session that exists",
  harm: "The client drops the message, so the user misses output or a question.",
  rank: "broken",
  fix: "Use the sessionId that session/new returned. Announce a subagent's session with subagent_update first. To a client that does not take that, show the subagent's work in its parent's tool call.",
  source: spec("session-setup#session-id"),
  explains: LOST_OUTPUT,
  covers: ["PROMPT-002"],
  unexercised: "no update could be matched with a session",
  fields: ["/params/sessionId"],
  create({ report, pass, here, conversation }) {
    const strangers = new Map<string, Excerpt>();
    const accountedFor = new Set<string>();
    const causes: Excerpt[] = [];
    let opening = 0;
    const notice = (id: string): void => {
      if (conversation.connection.earlierSessions.includes(id)) return;
      // One for each turn, whose output this may have been.
      if ((causes.at(-1)?.event ?? 0) <= (conversation.turns.at(-1)?.at.event ?? 0)) causes.push(here());
      if (strangers.size < LIMITS.findingsPerRule && !strangers.has(clip(id))) strangers.set(clip(id), here());
    };
    return {
      update({ session, sessionId, kind, body }) {
        if (kind === "subagent_update") accountedFor.add(clip(stringAt(body, "sessionId") ?? ""));
        if (session) pass();
        else notice(sessionId);
      },
      agentRequest({ params: { sessionId } }) {
        if (typeof sessionId === "string" && !conversation.connection.sessions.has(sessionId)) notice(sessionId);
      },
      request({ method, params }) {
        if (method === "session/new") opening++;
        accountedFor.add(clip(stringAt(params, "sessionId") ?? ""));
      },
      settled({ method, ending, resultInvalid, result }) {
        if (method === "session/new" && (ending === "error" || (ending === "result" && !resultInvalid))) opening--;
        accountedFor.add(clip(stringAt(result, "sessionId") ?? ""));
      },
      end({ connections }) {
        // An id may belong to a session whose opening the trace does not show.
        if (opening > 0 || connections.some(({ offered }) => !offered)) return;
        for (const [id, at] of strangers) {
          if (!accountedFor.has(id))
            report({
              subject: "sessionId",
              message: `A message names the session ${show(id)}, which the client was never told of.`,
              evidence: [at],
              cause: causes,
            });
        }
      },
    };
  },
});
