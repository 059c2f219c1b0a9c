import { defineRule } from "../../judge/engine/rule.js";
import { choicesOf, optionIdOf } from "../../protocol/accessors.js";
import { endsSession } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import { objectsAt } from "../../support/json.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "subagent/read-only",
  severity: "warning",
  summary: "A subagent cannot be closed or deleted, and its options offer no choice",
  harm: "A client can seem to control a subagent that only its parent should.",
  rank: "cosmetic",
  fix: "Answer every request that names a child with error -32602. Only its parent controls it.",
  source: spec("subagents"),
  explains: ["jsonrpc/error-code"],
  keyword: "SHOULD",
  unexercised: "no request that named a subagent was refused, and no subagent had options",
  create: ({ report, pass }) => ({
    settled({ method, mistake, result, error, at, endedAt }) {
      if (mistake !== "child-session") return;
      if (result && endsSession(method))
        report({ subject: method, message: `${method} succeeded for a subagent.`, evidence: [at, endedAt] });
      else if (error) pass();
    },
    update({ session, kind, body }) {
      for (const option of session?.child && kind === "config_option_update" ? objectsAt(body, "configOptions") : []) {
        if (choicesOf(option).length <= 1) pass();
        else
          report({
            subject: "options",
            message: `A subagent's option ${show(optionIdOf(option))} offers several values, though the client cannot set it.`,
            fix: "List only the present value.",
          });
      }
    },
  }),
});
