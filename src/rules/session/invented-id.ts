import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";

export default defineRule({
  id: "session/invented-id",
  severity: "warning",
  summary: "A request for a session that does not exist is refused",
  fix: "Look the session up first, and answer error -32002 if it is not there.",
  source: spec("error#unknown-sessions"),
  covers: ["ERROR-003", "ERROR-004"],
  unexercised: "no unknown session was named",
  create: ({ report, pass }) => ({
    settled({ probe, method, result, error, ending, at, endedAt }) {
      if (probe !== "unknown-session" && probe !== "closed-session") return;
      const which = probe === "closed-session" ? "a closed" : "an invented";
      const evidence = [at, endedAt];
      if (error) pass();
      else if (result) report({ subject: probe, message: `${method} was accepted for ${which} session.`, evidence });
      else if (ending === "timeout" && method === "session/prompt")
        report({ subject: probe, message: `A prompt for ${which} session was not refused.`, evidence });
    },
  }),
});
