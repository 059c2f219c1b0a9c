import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { isAuthStatus, isLogin, isLogout } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import type { AgentProcess, Excerpt } from "../../session/types.js";
import { stringAt } from "../../support/json.js";
import { show } from "../../support/text.js";

const DEFINITE: unknown[] = ["authenticated", "unauthenticated", "not_required"];

interface Said {
  state: string;
  at: Excerpt;
  /** The client has since done nothing but ask again. */
  isUndisturbed: boolean;
}

export default defineRule({
  id: "auth/status-state",
  severity: "warning",
  summary: "The auth state fits what the agent then does, and asking for it does not change it",
  harm: "The user is asked to log in for nothing, or is not asked when they must.",
  rank: "misleading",
  fix: "Work the state out from the credentials that session/new would use, and change nothing while you do.",
  source: spec("authentication#states"),
  feature: "auth.status",
  unexercised: "no definite auth state could be compared with what followed",
  create({ report, pass, here, conversation }) {
    const latest = new Map<AgentProcess, Said>();
    // Beside another client, the user may have logged in or out by hand.
    if (!conversation.header?.scenario) return {};
    return {
      request({ method, connection }) {
        const said = latest.get(connection);
        if (isLogin(method) || isLogout(method)) latest.delete(connection);
        else if (said && !isAuthStatus(method)) said.isUndisturbed = false;
      },
      message({ method, kind, body }) {
        const state = isAuthStatus(method) && stringAt(body, "state");
        if (!state) return;
        const before = latest.get(conversation.connection);
        latest.set(conversation.connection, { state, at: here(), isUndisturbed: true });
        if (
          kind !== "response" ||
          !before?.isUndisturbed ||
          !DEFINITE.includes(before.state) ||
          !DEFINITE.includes(state)
        )
          return;
        if (state === before.state) pass();
        else
          report({
            subject: "changed",
            message: `Asked twice in a row, auth/status said ${show(before.state)} and then ${show(state)}.`,
            evidence: [before.at, here()],
          });
      },
      settled({ method, connection, error, turn, at, endedAt }) {
        const said = latest.get(connection);
        if (!said || said.at.event > at.event) return;
        const evidence = [said.at, at, endedAt];
        // Many agents open a session for anyone, so only an answer from the model shows that no login was needed.
        if (said.state === "unauthenticated" && turn?.stopReason === "end_turn" && turn.modelCalls.length > 0)
          report({
            subject: "unauthenticated",
            message:
              'The auth state was "unauthenticated", but a turn then worked with no login. A client would ask its user to log in for nothing.',
            evidence,
          });
        if (said.state === "not_required" && method === "session/new" && error?.code === ERROR.authRequired)
          report({
            subject: "not_required",
            message: 'The auth state was "not_required", but session/new then asked for a login.',
            evidence,
          });
      },
    };
  },
});
