import { defineRule } from "../../judge/engine/rule.js";
import { isOn } from "../../protocol/accessors.js";
import { MISTAKES } from "../../protocol/probes.js";
import { spec } from "../../protocol/sources.js";
import { setsSessionUp } from "../../session/turn-facts.js";
import { objectsAt, stringAt } from "../../support/json.js";
import { expectSuccess, isForItsParams } from "../helpers.js";

export default defineRule({
  id: "session/system-prompt",
  severity: "error",
  summary: "A text system prompt is accepted; an unknown mode is refused",
  harm: "The user's instructions keep a session from opening, or are dropped without a word.",
  rank: "broken",
  fix: 'Accept text in mode "append". Answer anything that you cannot apply with error -32602.',
  source: spec("session-setup"),
  keyword: "MUST",
  covers: ["SYSPROMPT-001", "SYSPROMPT-002", "SYSPROMPT-003"],
  feature: "sessionCapabilities.systemPrompt",
  unexercised: "no session with a system prompt could be judged",
  create: (context) => ({
    settled(request) {
      const { params, mistake, result, connection, at, endedAt } = request;
      if (!setsSessionUp(request) || !params.systemPrompt) return;
      const mode = stringAt(params, "systemPrompt", "mode");
      const isPlain =
        (mode === "append" ||
          (connection.version === 2 && isOn(connection.features, `sessionCapabilities.systemPrompt.mode.${mode}`))) &&
        objectsAt(params, "systemPrompt", "content").every(({ type }) => type === "text");
      if (isPlain && isForItsParams(request, context.conversation))
        expectSuccess(context, request, "refused", "sessionCapabilities.systemPrompt");
      if (!result || (mistake !== "system-prompt-mode" && mistake !== "system-prompt-content")) return;
      const fault = {
        subject: mistake,
        message: `The agent accepted ${MISTAKES[mistake].what}.`,
        evidence: [at, endedAt],
      };
      if (mistake === "system-prompt-mode") context.report(fault);
      else
        context.report({
          ...fault,
          severity: "note",
          fix: "That is right only if you apply such content. Otherwise answer with error -32602.",
        });
    },
  }),
});
