import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { Excerpt } from "../../session/types.js";
import { LIMITS } from "../../support/limits.js";
import { clip } from "../../support/text.js";

/** In v2 other updates may come early. These should not, and the result must then hold their list. */
const LISTS = new Map([
  ["config_option_update", "configOptions"],
  ["available_commands_update", "availableCommands"],
]);

export default defineRule({
  id: "session/update-before-response",
  severity: "warning",
  summary: "No update names a session before session/new has returned it",
  harm: "The client drops the update, so the user may miss commands or options.",
  rank: "misleading",
  fix: "Send the result of session/new first. A client drops updates for a session that it does not know yet.",
  source: spec("session-setup#creating-a-session"),
  unexercised: "no session/new succeeded",
  fields: ["/params/sessionId"],
  isIntermittent: true,
  create({ report, pass, here, conversation }) {
    const early = new Map<string, { what: string; at: Excerpt; fields: Set<string> }>();
    const note = (id: string, what: string, field?: string): void => {
      if (early.size < LIMITS.findingsPerRule && !early.has(clip(id)))
        early.set(clip(id), { what, at: here(), fields: new Set() });
      if (field) early.get(clip(id))?.fields.add(field);
    };
    return {
      update({ session, sessionId, kind }) {
        if (session) return;
        const field = LISTS.get(kind);
        if (conversation.connection.version === 1) note(sessionId, "An update");
        else if (field) note(sessionId, "An update", field);
      },
      agentRequest({ params: { sessionId } }) {
        const { version, sessions } = conversation.connection;
        if (version === 2 && typeof sessionId === "string" && !sessions.has(sessionId)) note(sessionId, "A request");
      },
      settled({ method, result, session }) {
        if (method !== "session/new" || !result || !session) return;
        const update = early.get(clip(session.id));
        early.delete(clip(session.id));
        if (!update) return pass();
        const lost = [...update.fields].find((field) => !result[field]);
        report({
          subject: lost ?? "session/new",
          severity: lost ? "error" : undefined,
          message: `${update.what} came before the result of session/new${lost ? `, and the result lacks its ${lost}` : ""}.`,
          evidence: [update.at, here()],
        });
      },
    };
  },
});
