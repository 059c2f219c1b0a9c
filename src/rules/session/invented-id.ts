import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { isHang } from "../helpers.js";

export default defineRule({
  id: "session/invented-id",
  severity: "warning",
  summary: "A request for a session that does not exist is refused",
  harm: "The user goes on in a conversation that the agent no longer has, and is not told.",
  rank: "misleading",
  fix: "Look the session up first, and answer error -32002 if it is not there.",
  source: spec("error#unknown-sessions"),
  explains: ["process/hang", "jsonrpc/error-code"],
  keyword: "SHOULD",
  covers: ["ERROR-003", "ERROR-004"],
  unexercised: "no request for an unknown session was answered",
  create: ({ report, pass, conversation }) => ({
    settled(request) {
      const { mistake, method, result, error, at, endedAt } = request;
      if (mistake !== "unknown-session" && mistake !== "closed-session") return;
      const which = mistake === "closed-session" ? "a closed" : "an invented";
      const fault = { subject: mistake, evidence: [at, endedAt] };
      if (error) pass();
      else if (result) report({ ...fault, message: `${method} was accepted for ${which} session.` });
      else if (method === "session/prompt" && isHang(request, conversation))
        report({
          ...fault,
          message: `A prompt for ${which} session was neither refused nor answered.`,
          failed: [request],
        });
    },
  }),
});
