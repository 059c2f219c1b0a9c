import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { wasAnswered } from "../../session/turn-facts.js";

export default defineRule({
  id: "transport/flush",
  severity: "error",
  summary: "initialize is answered while stdin is still open",
  harm: "The agent never starts in any client.",
  rank: "broken",
  fix: "Read stdin a line at a time, not to its end, and flush stdout after each message.",
  source: spec("transports#stdio"),
  explains: ["process/hang"],
  unexercised: "initialize was not answered in time",
  create: ({ report, pass, here }) => ({
    settled(request) {
      const { method, timeout, at, connection } = request;
      if (method !== "initialize") return;
      if (timeout?.answered === "after-eof") {
        report({
          subject: "initialize",
          message: "initialize was answered only after stdin had been closed.",
          evidence: [at, timeout.at, connection.stdinClosedAt, here()],
          failed: [request],
        });
      } else if (wasAnswered(request)) pass();
    },
  }),
});
