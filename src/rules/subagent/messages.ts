import { defineRule } from "../../judge/engine/rule.js";
import { isMessage, isSpeech, isUsers } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import type { Excerpt, ObservedSession } from "../../session/types.js";
import type { JsonObject } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { show } from "../../support/text.js";

const ENDS = ["senderSessionId", "recipientSessionId", "senderMessageId", "recipientMessageId"] as const;
const AS_MESSAGE =
  "Report the task on the child as a session_message from its parent, before the child's first output.";

type View = Partial<Record<(typeof ENDS)[number], unknown>> & { at: Excerpt };

const endsIn = (body: JsonObject): Partial<View> =>
  Object.fromEntries(ENDS.filter((name) => name in body).map((name) => [name, body[name]]));

export default defineRule({
  id: "subagent/messages",
  severity: "error",
  summary: "A message between sessions is reported on one of its two ends, and a subagent gets its task as one",
  harm: "The user cannot see who asked a subagent for what.",
  rank: "misleading",
  fix: "Report the message on its sender and on its recipient, with both ids. In each view, name the other view's messageId.",
  source: spec("subagents"),
  keyword: "MUST",
  unexercised: "no session_message named both its ends",
  create({ report, pass, here }) {
    const views = new Map<string, View>();
    const briefed = new Set<ObservedSession>();
    const keyOf = (sessionId: unknown, messageId: unknown): string => show([sessionId, messageId], 1000);
    const advise = (subject: string, message: string, fix: string): void =>
      report({ subject, severity: "warning", keyword: "SHOULD", message, fix });
    return {
      update({ session, kind, body, replay }) {
        if (!session || (!session.child && isSpeech(kind))) return;
        if (session.child && isUsers(kind))
          advise("user-message", "A subagent's task was reported as a message of the user.", AS_MESSAGE);
        else if (session.child && isMessage(kind) && !replay && !briefed.has(session))
          advise("no-task", "A subagent answered before any session_message had given it its task.", AS_MESSAGE);
        if (isUsers(kind) || kind.startsWith("session_message")) briefed.add(session);
        if (!kind.startsWith("session_message") || views.size >= LIMITS.trackedItems) return;
        const key = keyOf(session.id, body.messageId);
        const view = { ...views.get(key), ...endsIn(body), at: here() };
        views.set(key, view);
        const { senderSessionId: sender, recipientSessionId: recipient } = view;
        if (!sender || !recipient) {
          if (kind.endsWith("_chunk"))
            advise(
              "chunk-first",
              "A session_message_chunk came before its message's ends were named.",
              "Send a session_message with both ends first.",
            );
          return;
        }
        const isOutgoing = session.id === sender;
        const other = isOutgoing
          ? views.get(keyOf(recipient, view.recipientMessageId))
          : views.get(keyOf(sender, view.senderMessageId));
        const pointsBack = other?.[isOutgoing ? "senderMessageId" : "recipientMessageId"] ?? body.messageId;
        if (sender === recipient)
          report({
            subject: "same-ends",
            message: "A session_message has one session as its sender and its recipient.",
          });
        else if (!isOutgoing && session.id !== recipient)
          report({
            subject: "elsewhere",
            message: "A session_message was reported on a session that is neither its sender nor its recipient.",
          });
        else if (pointsBack !== body.messageId)
          report({
            subject: "views",
            message: "The two views of a session_message do not point at each other.",
            evidence: [other?.at, here()],
          });
        else pass();
      },
    };
  },
});
