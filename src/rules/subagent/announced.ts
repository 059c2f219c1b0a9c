import { defineRule } from "../../judge/engine/rule.js";
import { isSpeech } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import type { Excerpt } from "../../session/types.js";
import { dig, stringAt } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { clip, show } from "../../support/text.js";
import { LOST_OUTPUT } from "../explanations.js";

export default defineRule({
  id: "subagent/announced",
  severity: "error",
  summary: "A subagent is announced before anything names it",
  harm: "The client drops the start of a subagent's work.",
  rank: "misleading",
  fix: "Send subagent_update on the parent first, and only then the child's updates, requests and messages, or tool content that names it.",
  source: spec("subagents"),
  explains: LOST_OUTPUT,
  keyword: "MUST",
  unexercised: "the agent announced no subagent",
  create({ report, pass, here, conversation }) {
    const strangers = new Map<string, Excerpt>();
    const note = (id: unknown): void => {
      if (typeof id !== "string" || conversation.connection.sessions.has(id) || strangers.size >= LIMITS.trackedItems)
        return;
      if (!strangers.has(clip(id))) strangers.set(clip(id), here());
    };
    return {
      agentRequest: ({ params }) => note(params.sessionId),
      update({ session, sessionId, kind, body }) {
        if (!session) note(sessionId);
        if (isSpeech(kind)) return;
        if (kind === "session_message") [body.senderSessionId, body.recipientSessionId].forEach(note);
        if (kind.startsWith("tool_call")) for (const content of [body.content].flat()) note(dig(content, "sessionId"));
        const id = kind === "subagent_update" ? stringAt(body, "sessionId") : undefined;
        if (id === undefined) return;
        const early = strangers.get(clip(id));
        strangers.delete(clip(id));
        if (!early) pass();
        else
          report({
            subject: "late",
            message: `A message named the subagent ${show(id)} before it was announced, so a client drops it.`,
            evidence: [early, here()],
            cause: [early],
          });
      },
    };
  },
});
