import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";
import { expectSuccess } from "../helpers.js";

const FEATURE = "sessionCapabilities.title";

export default defineRule({
  id: "session/title",
  severity: "error",
  summary: "An advertised session/set_title works, also for a session that is not active",
  harm: "The user cannot rename a conversation.",
  rank: "broken",
  fix: "Look the session up among the stored ones too, store the title, and answer with it. Clients rename what session/list shows.",
  source: spec("session-titles#setting-a-title"),
  feature: FEATURE,
  unexercised: "no session/set_title could be judged",
  create: (context) => ({
    settled(request) {
      const { method, mistake, sessionState, error } = request;
      if (method !== "session/set_title" || mistake || sessionState === "unknown" || sessionState === "deleted") return;
      const { header } = context.conversation;
      const isDeclined = error?.code === ERROR.invalidParams;
      // An agent may turn a title down, and only the harness's own are known to be plain.
      if (isDeclined && (!header?.scenario || header.own)) return;
      const subject = sessionState === "active" ? "refused" : "inactive";
      expectSuccess(context, request, subject, FEATURE, isDeclined ? "warning" : undefined);
    },
  }),
});
