import { defineRule } from "../../judge/engine/rule.js";
import { judgingRequests } from "./judging.js";

export default defineRule({
  id: "model/request-form",
  severity: "warning",
  summary: "The tools and parameters sent to the model are ones that the provider accepts",
  harm: "The provider refuses the request, so the user gets an error in place of an answer.",
  rank: "broken",
  fix: "Fit tools and parameters to the provider's limits before sending them.",
  needsModel: true,
  unexercised: "no request to the model offered a tool",
  create: judgingRequests({
    checkOf: ({ requestForm }) => requestForm,
    isEvidence: ({ tools }) => tools.length > 0,
    timeless: true,
    fixes: {
      "missing-field": "Send the field in every request.",
      "stray-parameter": "Send the parameter only together with the one that it depends on.",
      "tool-name": "Replace other characters in tool names and shorten long ones, those from MCP servers too.",
      "duplicate-tool": "Offer each tool once. Put its server's name in front of the name of an MCP tool.",
      "tool-schema": "Rewrite the tool's declaration into the form that this provider takes, for MCP tools too.",
      "long-call-id": "Send call ids back as the model gave them.",
      "unknown-role":
        "Use only this API's roles for the user and the model. A system prompt has a field of its own, and a tool's result goes in a message of the user's.",
      "image-type": "Convert an image to JPEG, PNG, GIF or WebP, and give that as its `media_type`.",
      "thinking-budget": "Set `budget_tokens` to at least 1024, and below `max_tokens`.",
      "removed-parameter":
        'For this model, leave out `temperature`, `top_p` and `top_k`, and use the thinking type "adaptive" with no budget.',
    },
  }),
});
