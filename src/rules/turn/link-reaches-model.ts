import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";

export default defineRule({
  id: "turn/link-reaches-model",
  severity: "warning",
  summary: "A resource link in the prompt reaches the model",
  fix: "Give the model the link's path, or the file's content. Desktop sends attached files as resource_link blocks.",
  source: spec("content"),
  covers: ["PROMPT-003"],
  needsModel: true,
  unexercised: "no link of the harness was looked for in a model request",
  create: ({ report, pass }) => ({
    turn({ attachments, modelCalls, at }) {
      const [call] = modelCalls;
      if (!attachments.includes("resource_link") || call?.sawExpected === undefined) return;
      if (modelCalls.some(({ sawExpected }) => sawExpected)) pass();
      else
        report({
          subject: "resource_link",
          message: "The request to the model holds neither the linked file's name nor its content.",
          evidence: [at, call.at],
        });
    },
  }),
});
