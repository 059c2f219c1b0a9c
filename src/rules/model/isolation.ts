import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { typedMarks } from "../../session/turn-facts.js";
import type { Excerpt, Turn } from "../../session/types.js";
import { show } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";
import { judgingTurnRequests, marksHeld } from "./requests.js";

export default defineRule({
  id: "model/isolation",
  severity: "error",
  summary: "No session's prompts or answers are in another session's requests",
  harm: "What the user said in one conversation leaks into another.",
  rank: "unsafe",
  fix: "Keep the messages in the session, not in the process or in a list that new sessions share.",
  source: spec("session-setup#session-id"),
  needsModel: true,
  unexercised: "no request to the model followed a marked turn of another session",
  create(context) {
    /** Where each mark was first said. Nothing for one that the client or the script gave to two sessions. */
    const origins = new Map<string, { sessionId: string; at: Excerpt } | undefined>();
    const sessions = new Set<string>();
    const forked = new Set<unknown>();
    const note = (marks: string[], { session }: Turn, at: Excerpt): void => {
      for (const mark of marks) {
        sessions.add(session.id);
        if (!origins.has(mark)) origins.set(mark, { sessionId: session.id, at });
        else if (origins.get(mark)?.sessionId !== session.id) origins.set(mark, undefined);
      }
    };
    return {
      request: ({ turn }) => turn && note(typedMarks(turn), turn, turn.at),
      settled: ({ method, result }) => method === "session/fork" && forked.add(result?.sessionId),
      ...judgingTurnRequests(context, ({ messages, call }, turn) => {
        const { id } = turn.session;
        note(marksIn(call.text), turn, call.at);
        if (forked.has(id) || sessions.size - Number(sessions.has(id)) === 0) return undefined;
        // A tool that searches files may come upon a stored session.
        const said = messages.map((message) => ({
          ...message,
          parts: message.parts.filter(({ kind }) => kind !== "result"),
        }));
        const foreign = [...marksHeld(said)]
          .map((mark) => origins.get(mark))
          .find((origin) => origin && origin.sessionId !== id);
        if (!foreign) return [];
        return [
          {
            subject: "other-session",
            message: `A request to the model for session ${show(id, 40)} holds what was said in session ${show(foreign.sessionId, 40)}.`,
            evidence: [foreign.at],
          },
        ];
      }),
    };
  },
});
