import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { bodyNameOf } from "../../protocol/pointers.js";
import { shapeFor, strayFields } from "../../protocol/shapes.js";
import { spec } from "../../protocol/sources.js";
import { dig } from "../../support/json.js";
import { clip, didYouMean } from "../../support/text.js";
import { locatedIn } from "../located.js";
import { NEWER_MAY_DEFINE, NEWER_MAY_SETTLE, unlessNewer } from "./newer-release.js";

const OF_ENV_VAR_LOGIN = ["vars", "varName", "link"].map((name) => `authMethods[].${name}`);

export default defineRule({
  id: "schema/unknown-field",
  severity: "warning",
  summary: "Messages hold no fields of the agent's own",
  harm: "The client ignores the field, so whatever it holds is not shown.",
  rank: "cosmetic",
  fix: unlessNewer("Rename the field if it is misspelt, or move it into `_meta` if it is your own."),
  source: spec("extensibility#the-_meta-field"),
  keyword: "MUST",
  covers: ["SCHEMA-002"],
  unexercised: "the agent sent no valid message",
  reportsEveryFault: true,
  create: ({ report, pass, conversation }) => ({
    message({ json, kind, method, body, key, problem }) {
      const shape = key === undefined || problem ? undefined : shapeFor(key, conversation.connection.version);
      if (!shape) return;
      const strays = strayFields(body, shape);
      if (!strays) pass();
      for (const { field, name, unstable, declared } of strays ?? []) {
        const subject = `${method} ${field}`;
        const flag = (fault: Violation): void =>
          report(locatedIn(json, `${bodyNameOf(kind)}.${field}`, undefined, fault));
        if (unstable)
          flag({
            subject,
            severity: "note",
            message: `In ${method}, only the unstable schema declares ${field}. ${NEWER_MAY_SETTLE}`,
            fix: "Do not rely on a client reading it.",
          });
        else if (field === "models" && !dig(body, "models", "availableModes"))
          flag({
            subject,
            message: `In ${method}, the schema does not declare models, which belongs to a draft that was withdrawn.`,
            fix: 'Offer the models as a config option of category "model", and drop this field or move it into `_meta`.',
          });
        else if (OF_ENV_VAR_LOGIN.includes(field))
          flag({
            subject,
            message: `In ${method}, the schema does not declare ${field}, which belongs to the auth method env_var, a draft that was withdrawn.`,
            fix: "Name the variable in the method's `description`, and drop this field or move it into `_meta`.",
          });
        else
          flag({
            subject,
            message: `In ${method}, the schema does not declare ${clip(field)}.${didYouMean(name, declared)} ${NEWER_MAY_DEFINE}`,
          });
      }
    },
  }),
});
