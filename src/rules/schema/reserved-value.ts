import { defineRule } from "../../judge/engine/rule.js";
import { isAuthStatus } from "../../protocol/methods.js";
import { reservedValues } from "../../protocol/open-enums.js";
import { shapeFor } from "../../protocol/shapes.js";
import { spec } from "../../protocol/sources.js";
import { dig } from "../../support/json.js";
import { clip, didYouMean, show } from "../../support/text.js";
import { locatedIn } from "../located.js";
import { NEWER_MAY_DEFINE, unlessNewer } from "./newer-release.js";

const KINDS: unknown[] = ["notice", "compaction_update"];

/** v1's other enums are closed, so the schema checks them. */
export default defineRule({
  id: "schema/reserved-value",
  severity: "warning",
  protocolVersion: 1,
  summary: "An auth state, a notice's severity and a compaction's status are defined values, or start with _",
  harm: "The client does not know the value, so the user sees a fallback or nothing.",
  rank: "misleading",
  fix: unlessNewer("Use one of the values that are defined, or start your own with _."),
  source: spec("schema"),
  unexercised: "the agent sent no valid auth status, notice or compaction",
  create: ({ report, pass }) => ({
    message({ json, method, body, key, problem }) {
      if (key === undefined || problem) return;
      const shape = (isAuthStatus(method) || KINDS.includes(dig(body, "update", "sessionUpdate"))) && shapeFor(key, 1);
      if (!shape) return;
      const found = reservedValues(body, shape);
      if (found.length === 0) pass();
      for (const { field, value, defined } of found)
        report(
          locatedIn(json, field, value, {
            subject: `${field.replace(/^update\./, "")} ${clip(value, 60)}`,
            message: `In ${method}, ${field} is ${show(value)}, which is not among ${show(defined)}.${didYouMean(value, defined)} ${NEWER_MAY_DEFINE}`,
          }),
        );
    },
  }),
});
