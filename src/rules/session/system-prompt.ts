import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { expectSuccess } from "../expectations.js";

const TO_REFUSE = new Map<string | undefined, string>([
  ["system-prompt-mode", "a mode that the agent does not support"],
  ["system-prompt-content", "content that is not text"],
]);

export default defineRule({
  id: "session/system-prompt",
  severity: "error",
  summary: "A text system prompt is accepted; an unknown mode or other content is refused",
  fix: 'Accept text in mode "append". Answer anything that you cannot apply with error -32602.',
  source: spec("session-setup"),
  covers: ["SYSPROMPT-001", "SYSPROMPT-002", "SYSPROMPT-003"],
  feature: "sessionCapabilities.systemPrompt",
  unexercised: "no system prompt was sent",
  create: (context) => ({
    settled(request) {
      const { probe = "", result, at, endedAt } = request;
      if (probe === "system-prompt") expectSuccess(context, request, "refused");
      if (result && TO_REFUSE.has(probe))
        context.report({
          subject: probe,
          message: `A system prompt with ${TO_REFUSE.get(probe)} was accepted.`,
          evidence: [at, endedAt],
        });
    },
  }),
});
