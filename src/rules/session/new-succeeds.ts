import { wasRefused } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";

export default defineRule({
  id: "session/new-succeeds",
  severity: "error",
  summary: "A plain session/new gives a session with an id",
  harm: "The user cannot start a conversation.",
  rank: "broken",
  fix: "Return a new, non-empty sessionId. If a login is missing, answer with error -32000.",
  source: spec("session-setup#creating-a-session"),
  keyword: "MUST",
  covers: ["SESSION-001"],
  unexercised: "no sound session/new succeeded",
  create: ({ report, pass, conversation }) => ({
    settled(request) {
      const { method, params, mistake, result, error, at, endedAt } = request;
      if (method !== "session/new" || mistake) return;
      if (result?.sessionId === "")
        report({ subject: "empty-id", message: "session/new returned an empty session id." });
      else if (result) pass();
      const isPlain = [params.mcpServers, params.systemPrompt, params.additionalDirectories]
        .flat()
        .every((extra) => extra == null);
      if (!isPlain || !wasRefused(request, conversation)) return;
      // Any other failure of a first session may be down to the agent's set-up, and leaves the run inconclusive.
      const isAgentsOwn = error?.code === ERROR.methodNotFound || error?.code === ERROR.invalidParams;
      const isSecond = conversation.connection.sessions.size + conversation.connection.earlierSessions.length > 0;
      if (isAgentsOwn || isSecond)
        report({
          subject: isSecond ? "second" : "first",
          message: `${isSecond ? "A second " : ""}session/new ${failureOf(request)}.`,
          evidence: [at, endedAt],
          failed: [request],
        });
    },
  }),
});
