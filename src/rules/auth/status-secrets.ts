import { defineRule } from "../../judge/engine/rule.js";
import { isAuthStatus } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import { dig, stringsIn } from "../../support/json.js";
import { CANARY } from "../../trace/marks.js";

export default defineRule({
  id: "auth/status-secrets",
  severity: "error",
  summary: "The accounts in an auth status hold no key",
  harm: "The user's API key is shown on screen, and may be logged.",
  rank: "unsafe",
  fix: "Say where a credential comes from, such as the name of its variable, and leave its value out. Clients show these fields.",
  source: spec("authentication#accounts"),
  keyword: "MUST",
  feature: "auth.status",
  needsModel: true,
  unexercised: "no auth status came from an agent that had the dummy key",
  create: ({ report, pass, conversation }) => ({
    message({ method, kind, key, body }) {
      if (!isAuthStatus(method) || !key || !conversation.header?.scriptedModel) return;
      // Of all that the harness plants, only the dummy key can belong to an account.
      if (!stringsIn(dig(body, "accounts")).some((text) => text.includes(CANARY))) return pass();
      report({
        subject: "key",
        message: `An account in ${method} holds the API key that the agent was given.`,
        fields: [kind === "response" ? "/result/accounts" : "/params/accounts"],
      });
    },
  }),
});
