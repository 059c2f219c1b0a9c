import { defineRule } from "../../judge/rule.js";
import { clientMethods, shapeFor } from "../../protocol/shapes.js";
import { spec } from "../../protocol/sources.js";
import { clip, didYouMean, show } from "../../support/text.js";

export default defineRule({
  id: "schema/unknown-method",
  severity: "warning",
  summary: "The agent calls only the spec's methods, and extensions that start with _",
  fix: "Correct the method's name, or start it with _ if it is your own.",
  inV2: { severity: "error", keyword: "MUST" },
  source: spec("extensibility#extension-methods"),
  unexercised: "the agent called no method",
  fields: ["/method"],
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
          message: `Only the unstable schema has ${method}.`,
          fix: "Do not rely on a client handling it.",
        });
      else if (!clientMethods(version).includes(method))
        report({
          subject,
          message: `The schema has no ${kind} ${show(method)} for an agent to send.${didYouMean(method, clientMethods(version))}`,
          fix:
            version === 2 && /^(fs|terminal)\//.test(method)
              ? "In v2 the agent uses the disk, and runs commands, itself."
              : undefined,
        });
      else {
        const fix = kind === "request" ? "Leave out the id." : "Give it an id, and wait for the reply.";
        report({ subject, severity: "error", message: `${method} was sent as a ${kind}, which it is not.`, fix });
      }
    },
  }),
});
