import { failureOf, wasRefused } from "../../conversation/failures.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { problemWith, validatorFor } from "../../protocol/validate.js";

export default defineRule({
  id: "handshake/negotiation",
  severity: "error",
  summary: "Offered a version that it does not speak, the agent answers with its own latest",
  fix: "Answer any offer with the highest version that you implement. Recent Desktop builds are reported to offer 2.",
  source: spec("initialization#version-negotiation"),
  keyword: "MUST",
  covers: ["INIT-003"],
  unexercised: "no offer of a higher version could be judged",
  create: ({ report, pass }) => ({
    settled(request) {
      const { method, params, result, at, endedAt } = request;
      const [offer, answer] = [params.protocolVersion, result?.protocolVersion];
      if (method !== "initialize" || typeof offer !== "number" || offer < 2) return;
      const evidence = [at, endedAt];
      // An agent that speaks v2 may refuse an offer that lacks v2's `info`.
      if (wasRefused(request) && params.info)
        report({
          subject: "refused",
          message: `An offer of version ${offer} ${failureOf(request)}.`,
          evidence,
          failed: [request],
        });
      if (answer === 1) return pass();
      if (!Number.isInteger(answer)) return;
      const validate = validatorFor("v2 initialize");
      const misfit = answer === 2 && validate && problemWith(validate, result, "result");
      const problem =
        answer === 2
          ? misfit &&
            `but its answer does not have the shape of v2, so it seems to echo the offer. By v2's schema: ${misfit.message}`
          : "a version that does not exist, so it seems to echo the offer.";
      if (problem)
        report({
          subject: "echo",
          message: `Offered version ${offer}, the agent answered ${answer}, ${problem}`,
          evidence,
        });
      else
        report({
          subject: "v2",
          severity: "note",
          message: "The agent also speaks protocol v2. Only its v1 was judged.",
          evidence,
          fix: "Test v2 by other means: Desktop may choose it.",
        });
    },
  }),
});
