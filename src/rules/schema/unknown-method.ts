import { defineRule } from "../../judge/engine/rule.js";
import { clientMethods, shapeFor } from "../../protocol/shapes.js";
import { spec } from "../../protocol/sources.js";
import { clip, didYouMean, show } from "../../support/text.js";
import { NEWER_MAY_DEFINE, NEWER_MAY_SETTLE, unlessNewer } from "./newer-release.js";

export default defineRule({
  id: "schema/unknown-method",
  severity: "warning",
  summary: "The agent calls only the spec's methods, and extensions that start with _",
  harm: "The client does not act on the message, so the user misses what it was for.",
  rank: "misleading",
  fix: unlessNewer("Correct the method's name, or start it with _ if it is your own."),
  inV2: { severity: "error", keyword: "MUST" },
  source: spec("extensibility#extension-methods"),
  unexercised: "the agent called no method",
  fields: ["/method"],
  reportsEveryFault: true,
  create: ({ report, pass, conversation }) => ({
    message({ kind, method, key = "" }) {
      if (kind === "response" || method === undefined) return;
      const { version } = conversation.connection;
      const shape = shapeFor(key, version);
      if (method.startsWith("_") || (shape && !shape.unstable)) return pass();
      const subject = clip(method, 100);
      if (shape)
        report({
          subject,
          severity: "note",
          message: `Only the unstable schema has ${method}. ${NEWER_MAY_SETTLE}`,
          fix: "Do not rely on a client handling it.",
        });
      else if (clientMethods(version).includes(method)) {
        const fix = kind === "request" ? "Leave out the id." : "Give it an id, and wait for the reply.";
        report({ subject, severity: "error", message: `${method} was sent as a ${kind}, which it is not.`, fix });
      } else if (clientMethods(1).includes(method))
        report({
          subject,
          message: `Only v1 has the ${kind} ${show(method)}.`,
          fix: "In v2 the agent uses the disk, and runs commands, itself.",
        });
      else {
        const hint = didYouMean(method, clientMethods(version));
        report({
          subject,
          // A name that is no slip may be right in a release that we do not know.
          severity: hint ? undefined : "warning",
          message: `The schema has no ${kind} ${show(method)} for an agent to send.${hint} ${NEWER_MAY_DEFINE}`,
        });
      }
    },
  }),
});
