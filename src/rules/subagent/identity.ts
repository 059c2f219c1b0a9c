import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { Excerpt } from "../../session/types.js";
import { asString, objectsAt, stringAt } from "../../support/json.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "subagent/identity",
  severity: "error",
  summary: "A subagent has an id of its own and one parent for good, and is not listed as a session",
  harm: "A subagent's work is shown in the wrong conversation, or as one of its own.",
  rank: "misleading",
  fix: "Give each child a fresh id, announce it only on the session that made it, and leave it out of session/list.",
  source: spec("subagents"),
  keyword: "MUST",
  unexercised: "the agent announced no subagent",
  create({ report, pass, here, conversation }) {
    const parents = new Map<string, { id: string; at: Excerpt }>();
    return {
      update({ session, kind, body }) {
        const id = kind === "subagent_update" ? stringAt(body, "sessionId") : undefined;
        if (id === undefined || !session) return;
        const parent = parents.get(id);
        if (!conversation.connection.sessions.get(id)?.child)
          report({
            subject: "shared-id",
            message: `A subagent has the id ${show(id)}, which is ${id === session.id ? "its parent's" : "another session's"}.`,
          });
        else if (parent && parent.id !== session.id)
          report({
            subject: "parent",
            message: `The subagent ${show(id)} was announced on ${show(parent.id)}, and now on ${show(session.id)}.`,
            evidence: [parent.at, here()],
          });
        else {
          parents.set(id, parent ?? { id: session.id, at: here() });
          pass();
        }
      },
      settled({ method, result, endedAt }) {
        const isList = method === "session/list";
        const given = isList ? objectsAt(result, "sessions") : method === "session/new" && result ? [result] : [];
        const parent = given.map(({ sessionId }) => parents.get(asString(sessionId))).find(Boolean);
        if (parent)
          report({
            subject: isList ? "listed" : "shared-id",
            message: isList
              ? "session/list shows a subagent as a session of its own."
              : "session/new gave the id of a subagent.",
            evidence: [parent.at, endedAt],
          });
      },
    };
  },
});
