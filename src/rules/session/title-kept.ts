import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { Excerpt } from "../../session/types.js";
import { objectsAt, stringAt } from "../../support/json.js";
import { clip, show } from "../../support/text.js";

export default defineRule({
  id: "session/title-kept",
  severity: "warning",
  summary: "A title that the client has set is listed, and no generated one replaces it",
  harm: "The name that the user gave a conversation is lost.",
  rank: "misleading",
  fix: "Store the title with the session before you answer, with a flag that keeps a generated title from replacing it.",
  source: spec("session-titles#setting-a-title"),
  feature: "sessionCapabilities.title",
  unexercised: "no title that the client had set was listed or announced afterwards",
  create({ report, pass, here }) {
    /** By session id, since a title outlives its process. */
    const stored = new Map<unknown, { title: string; at: Excerpt }>();
    const differs = (title: unknown, due: string): boolean => typeof title !== "string" || clip(title) !== due;
    return {
      request({ method, params, turn }) {
        // The agent may have a slash command that renames.
        if (turn?.prompt.startsWith("/") || (method === "session/set_title" && params.title !== ""))
          stored.delete(params.sessionId);
      },
      settled({ method, params, result, at }) {
        const title = stringAt(result, "title");
        if (method === "session/set_title" && result) stored.delete(params.sessionId);
        if (method === "session/set_title" && title) stored.set(params.sessionId, { title: clip(title), at: here() });
        for (const listed of method === "session/list" ? objectsAt(result, "sessions") : []) {
          const due = stored.get(listed.sessionId);
          if (!due || due.at.event > at.event) continue;
          if (!differs(listed.title, due.title)) pass();
          else
            report({
              subject: "listed",
              message: `The agent stored the title ${show(due.title)}, but session/list gives ${show(listed.title)}.`,
              evidence: [due.at, at, here()],
            });
        }
      },
      update({ kind, sessionId, body, replay }) {
        const due = kind === "session_info_update" && "title" in body && !replay && stored.get(sessionId);
        if (!due) return;
        if (!differs(body.title, due.title)) pass();
        else
          report({
            subject: "replaced",
            keyword: "SHOULD",
            message: `The client set the title ${show(due.title)}, and the agent replaced it with ${show(body.title)}.`,
            evidence: [due.at, here()],
            fields: ["/params/update/title"],
          });
      },
    };
  },
});
