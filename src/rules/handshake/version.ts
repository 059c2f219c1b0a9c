import { failureOf, wasRefused } from "../../conversation/failures.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { validatorFor } from "../../protocol/validate.js";

export default defineRule({
  id: "handshake/version",
  severity: "error",
  summary: "Offered version 1, the agent answers 1",
  fix: 'Answer initialize with "protocolVersion": 1, and accept capabilities and _meta that you do not know.',
  source: spec("initialization#version-negotiation"),
  keyword: "MUST",
  covers: ["INIT-001", "INIT-002"],
  unexercised: "no offer of version 1 was answered with a version",
  create: ({ report, pass, notExercised }) => ({
    settled(request) {
      const { method, params, result, at, endedAt } = request;
      if (method !== "initialize" || params.protocolVersion !== 1) return;
      const version = result?.protocolVersion;
      const evidence = [at, endedAt];
      if (wasRefused(request))
        report({ subject: "refused", message: `initialize ${failureOf(request)}.`, evidence, failed: [request] });
      else if (version === 1) pass();
      else if (version === 2 && validatorFor("v2 initialize")?.(result)) notExercised("the agent speaks only v2");
      else if (Number.isInteger(version))
        report({ subject: "answer", message: `Offered version 1, the agent answered ${version}.`, evidence });
    },
  }),
});
