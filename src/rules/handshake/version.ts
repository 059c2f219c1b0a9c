import { wasRefused } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { asksForV2 } from "../../protocol/handshake.js";
import { spec } from "../../protocol/sources.js";
import { problemWith, validatorFor } from "../../protocol/validate.js";

export default defineRule({
  id: "handshake/version",
  severity: "error",
  summary: "Offered version 1, the agent answers 1",
  harm: "The agent does not start in a client that speaks version 1.",
  rank: "broken",
  fix: 'Answer initialize with "protocolVersion": 1, and accept capabilities and _meta that you do not know.',
  inV2: { fix: "Answer an offer of 1 with version 1, in the shape of v1. With only v2, answer error -32022." },
  source: spec("initialization#version-negotiation"),
  keyword: "MUST",
  covers: ["INIT-001", "INIT-002"],
  unexercised: "no offer of version 1 was answered with a version",
  fields: ["/result/protocolVersion"],
  create: ({ report, pass, notExercised, conversation }) => ({
    settled(request) {
      const { method, params, result, at, endedAt } = request;
      if (method !== "initialize" || params.protocolVersion !== 1 || request.mistake) return;
      const version = result?.protocolVersion;
      const evidence = [at, endedAt];
      const isOfV2 = request.connection.version === 2;
      const validate = isOfV2 && version === 1 ? validatorFor("agent response initialize") : undefined;
      const misfit = validate && problemWith(validate, result, "result");
      if (asksForV2(request.error)) {
        if (isOfV2) pass();
        else notExercised("the agent speaks only v2");
      } else if (misfit || (validate && result?.capabilities))
        report({
          subject: "shape",
          message: `The agent answered 1, but not in the shape of v1.${misfit ? ` ${misfit.message}` : ""}`,
          evidence,
        });
      else if (wasRefused(request, conversation))
        report({ subject: "refused", message: `initialize ${failureOf(request)}.`, evidence, failed: [request] });
      else if (version === 1) pass();
      else if (version === 2 && !isOfV2 && validatorFor("agent response initialize", 2)?.(result))
        notExercised("the agent speaks only v2");
      else if (Number.isInteger(version))
        report({ subject: "answer", message: `Offered version 1, the agent answered ${version}.`, evidence });
    },
  }),
});
