import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { reservedValues } from "../../protocol/open-enums.js";
import { shapeFor, shapeOfUpdate } from "../../protocol/shapes.js";
import { specV2 } from "../../protocol/sources.js";
import { clip, didYouMean, show } from "../../support/text.js";
import { LOST_OUTPUT, READS_STOP_REASON } from "../explanations.js";
import { locatedIn } from "../located.js";
import { NEWER_MAY_DEFINE, NEWER_MAY_SETTLE, unlessNewer } from "./newer-release.js";

export default defineRule({
  id: "schema/open-enum",
  severity: "error",
  protocolVersion: 2,
  summary: "An open enum holds a value that the schema defines, or one that starts with _",
  harm: "The client does not know the value, so the user sees a fallback or nothing.",
  rank: "misleading",
  fix: unlessNewer("Use one of the values that are defined, or start your own with _."),
  source: specV2("extensibility"),
  explains: [...LOST_OUTPUT, ...READS_STOP_REASON],
  keyword: "MUST",
  unexercised: "the agent sent no valid message",
  reportsEveryFault: true,
  create: ({ report, pass }) => ({
    message({ json, method, body, key, problem }) {
      const shape = key === undefined || problem ? undefined : shapeFor(key, 2);
      if (!shape) return;
      const found = reservedValues(body, shape);
      if (found.length === 0) pass();
      for (const { field, value, unstable, defined } of found) {
        const subject = `${field.replace(/^update\./, "")} ${clip(value, 60)}`;
        const flag = (fault: Violation): void => report(locatedIn(json, field, value, fault));
        const hint = didYouMean(value, defined);
        // A client passes over a kind of update that it does not know, and a category only says where to put an option.
        const mayBeNewKind = field === "update.sessionUpdate" && !hint && !shapeOfUpdate(value, 1);
        if (unstable)
          flag({
            subject,
            severity: "note",
            message: `In ${method}, only the unstable schema has ${show(value)} for ${field}. ${NEWER_MAY_SETTLE}`,
            fix: "Do not rely on a client knowing it.",
          });
        else
          flag({
            subject,
            severity: mayBeNewKind || field.endsWith(".category") ? "warning" : undefined,
            message: `In ${method}, ${field} is ${show(value)}, which the schema does not define.${hint} ${NEWER_MAY_DEFINE}`,
          });
      }
    },
  }),
});
