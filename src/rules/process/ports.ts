import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "process/ports",
  severity: "warning",
  summary: "The agent listens on no port that another machine can reach",
  harm: "Others on the user's network can connect to the agent.",
  rank: "nuisance",
  fix: "Listen on 127.0.0.1 only, and only if you must: ACP needs nothing but stdin and stdout.",
  source: spec("transports#stdio"),
  unexercised: "the agent's ports were not looked at, or this system cannot show them",
  isIntermittent: true,
  create: ({ report, pass }) => ({
    process({ footprints }) {
      for (const { ports, at } of footprints) {
        if (ports?.length === 0) pass();
        for (const { address, command, isLoopback } of ports ?? [])
          report({
            message: `The agent listens on ${address}, which ${isLoopback ? "is" : "is not"} loopback, in its process ${show(command)}.`,
            evidence: [at],
            ...(isLoopback
              ? {
                  subject: "loopback",
                  severity: "note",
                  harm: "Any program on the user's machine can connect to the agent, and so may a web page.",
                  fix: "ACP needs no port. Close it when you serve ACP, or see that it demands a secret.",
                }
              : { subject: "network" }),
          });
      }
    },
  }),
});
