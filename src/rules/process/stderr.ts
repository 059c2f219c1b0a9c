import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { LIMITS, showBytes } from "../../support/limits.js";

export default defineRule({
  id: "process/stderr",
  severity: "note",
  summary: "Notes a great deal of stderr, which is allowed; the JSON report has each scenario's amount",
  harm: "The client's logs fill up.",
  rank: "cosmetic",
  fix: "Log less by default. Desktop is reported to keep an agent's stderr in its own logs.",
  inV2: { fix: "Log less by default." },
  source: spec("transports#stdio"),
  covers: ["STDERR-001"],
  unexercised: "the trace does not show how much went to stderr",
  create: ({ report, pass }) => ({
    observation(event) {
      if (event.event !== "exit" || event.stderrBytes === undefined) return;
      if (event.stderrBytes <= LIMITS.stderrBytesKept) pass();
      else
        report({
          subject: "amount",
          message: `One process wrote ${showBytes(event.stderrBytes)} to stderr. Past the limit of ${showBytes(LIMITS.stderrBytesKept)}, only its end was kept.`,
        });
    },
  }),
});
