import { excuseForTimeout, speaksOfLogin } from "../../conversation/symptoms.js";
import { defineRule } from "../../judge/rule.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";
import { showTime } from "../../support/text.js";

export default defineRule({
  id: "process/hang",
  severity: "error",
  summary: "Every ordinary request is answered before the deadline",
  fix: "Answer the request on every path, and flush stdout. If the agent is only slow, raise --timeout or --startup-timeout.",
  source: `${JSON_RPC_SPEC}#response_object`,
  unexercised: "no request was answered",
  create: ({ report, pass }) => ({
    settled(request) {
      const { ending, timeout, method, turn, probe, at } = request;
      if (ending === "result" || ending === "error") return pass();
      if (ending !== "timeout" || !timeout) return;
      // Each of these has a rule that can say more, or is no fault of the agent's.
      if (
        turn
          ? turn.cancel ||
            turn.afterCancel ||
            turn.disturbedBy === "close" ||
            turn.disturbedBy === "cancel-request" ||
            excuseForTimeout(turn)
          : probe
      )
        return;
      if (method === "authenticate" || (method === "initialize" && timeout.answered === "after-eof")) return;
      if (!turn && speaksOfLogin(timeout.stderr.join("\n"))) return;
      const progress = turn?.text ? " Its text had arrived." : "";
      report({
        subject: method,
        message: `${method} had no reply after ${showTime(timeout.waitedMs)}, and the agent had been silent for ${showTime(timeout.silentMs)}.${progress}`,
        evidence: [at, turn?.firstOutputAt, timeout.at],
        stderr: timeout.stderr,
      });
    },
  }),
});
