import { defineRule } from "../../judge/engine/rule.js";
import { isLogout } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import { expectSuccess } from "../helpers.js";

export default defineRule({
  id: "auth/logout",
  severity: "error",
  summary: "An advertised logout succeeds",
  harm: "The user cannot log out.",
  rank: "broken",
  fix: "Implement logout, or stop advertising it.",
  inV2: { fix: "Implement auth/logout, and let it succeed when nobody is logged in. Any auth method implies it." },
  source: spec("authentication#logging-out"),
  covers: ["AUTH-004"],
  feature: "auth.logout",
  unexercised: "no logout could be judged; it runs only with --include auth/logout",
  create(context) {
    let wasLoggedOut = false;
    return {
      settled(request) {
        if (!isLogout(request.method) || request.mistake) return;
        if (wasLoggedOut && request.connection.version === 2)
          expectSuccess(context, request, "again", "auth.logout", "warning");
        else expectSuccess(context, request, "logout", "auth.logout");
        wasLoggedOut ||= request.result !== undefined;
      },
    };
  },
});
