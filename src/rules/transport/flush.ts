import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";

export default defineRule({
  id: "transport/flush",
  severity: "error",
  summary: "initialize is answered while stdin is still open",
  fix: "Read stdin a line at a time, not to its end, and flush stdout after each message.",
  source: spec("transports#stdio"),
  unexercised: "initialize was never answered",
  create: ({ report, pass, here }) => ({
    settled({ method, timeout, ending, at, connection }) {
      if (method !== "initialize") return;
      if (timeout?.answered === "after-eof") {
        report({
          subject: "initialize",
          message: "initialize was answered only after stdin had been closed.",
          evidence: [at, timeout.at, connection.stdinClosedAt, here()],
        });
      } else if (ending === "result" || ending === "error") pass();
    },
  }),
});
