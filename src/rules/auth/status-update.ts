import { defineRule } from "../../judge/engine/rule.js";
import { advertises, PERSONAL_FIELDS } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import type { AgentProcess, Excerpt } from "../../session/types.js";
import { objectsAt } from "../../support/json.js";

/** A saved trace does not say who that is, so two such statuses may have differed. */
const namesPerson = (status: unknown): boolean =>
  objectsAt(status, "accounts").some((account) => PERSONAL_FIELDS.some((field) => account[field]));

export default defineRule({
  id: "auth/status-update",
  severity: "warning",
  summary: "auth/status_update comes only from an agent that advertises auth.status, and only for a change",
  harm: "The client gets news of the login that it has no use for.",
  rank: "cosmetic",
  fix: "Remember the last status that you sent on the connection, and send the next only if it differs.",
  source: spec("authentication#status-updates"),
  unexercised: "the agent sent no valid auth/status_update after initialize",
  create({ report, pass, here, conversation }) {
    const latest = new Map<AgentProcess, { status: string; at: Excerpt }>();
    return {
      message({ method, body, problem }) {
        const { connection } = conversation;
        if (method !== "auth/status_update" || problem || !connection.features) return;
        const [before, status] = [latest.get(connection), JSON.stringify(body)];
        latest.set(connection, { status, at: here() });
        if (!advertises(connection.features, "auth/status"))
          report({
            subject: "unadvertised",
            message: "auth/status_update was sent, but the agent does not advertise auth.status.",
            fix: "Advertise auth.status and answer auth/status, or send no updates.",
          });
        else if (before?.status === status && !namesPerson(body))
          report({
            subject: "repeated",
            keyword: "SHOULD",
            message: "auth/status_update says the same as the one before.",
            evidence: [before.at, here()],
          });
        else pass();
      },
      // An update is a change from a reply too.
      settled: ({ method, connection }) => method === "auth/status" && latest.delete(connection),
    };
  },
});
