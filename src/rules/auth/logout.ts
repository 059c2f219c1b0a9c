import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { expectSuccess } from "../expectations.js";

export default defineRule({
  id: "auth/logout",
  severity: "error",
  summary: "An advertised logout succeeds",
  fix: "Implement logout, or stop advertising it.",
  source: spec("authentication#logging-out"),
  covers: ["AUTH-004"],
  feature: "auth.logout",
  unexercised: "no logout could be judged; it runs only with --include auth/logout",
  create: (context) => ({
    settled: (request) => request.method === "logout" && expectSuccess(context, request, "logout", "auth.logout"),
  }),
});
