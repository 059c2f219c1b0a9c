import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { clientMethods, shapeFor } from "../../protocol/v1/shapes.js";
import { clip, didYouMean, show } from "../../support/text.js";

export default defineRule({
  id: "schema/unknown-method",
  severity: "warning",
  summary: "The agent calls only the spec's methods, and extensions that start with _",
  fix: "Correct the method's name, or start it with _ if it is your own.",
  source: spec("extensibility#extension-methods"),
  unexercised: "the agent called no method",
  create: ({ report, pass }) => ({
    message({ kind, method, key = "" }) {
      if (kind === "response" || method === undefined) return;
      const shape = shapeFor(key);
      if (method.startsWith("_") || (shape && !shape.unstable)) return pass();
      const subject = clip(method, 100);
      if (shape)
        report({
          subject,
          severity: "note",
          message: `Only the unstable schema has ${method}.`,
          fix: "Do not rely on a client handling it.",
        });
      else if (!clientMethods().includes(method))
        report({
          subject,
          message: `The schema has no ${kind} ${show(method)} for an agent to send.${didYouMean(method, clientMethods())}`,
        });
      else {
        const fix = kind === "request" ? "Leave out the id." : "Give it an id, and wait for the reply.";
        report({ subject, severity: "error", message: `${method} was sent as a ${kind}, which it is not.`, fix });
      }
    },
  }),
});
