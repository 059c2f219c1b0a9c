import { defineRule } from "../../judge/engine/rule.js";
import { specV2 } from "../../protocol/sources.js";
import type { ToolCall } from "../../session/types.js";
import { stringAt } from "../../support/json.js";
import { clip, show } from "../../support/text.js";

export default defineRule({
  id: "tool/first-report",
  severity: "warning",
  protocolVersion: 2,
  summary: "A tool call has a title when it is first reported, and keeps its name",
  harm: "A tool call is shown with no title, or changes its name.",
  rank: "cosmetic",
  fix: "Give the first tool_call_update of each call a title, and do not change its name later.",
  source: specV2("tool-calls"),
  keyword: "SHOULD",
  unexercised: "no tool call was seen to begin with an update",
  create({ report, pass, here, conversation }) {
    const names = new WeakMap<ToolCall, string>();
    return {
      toolCall({ call, body, known, via }) {
        const [name, before] = [stringAt(body, "name"), names.get(call)];
        if (name !== undefined) names.set(call, clip(name));
        if (name !== undefined && before !== undefined && clip(name) !== before)
          report({
            subject: "name",
            message: `The tool call ${show(call.id)} had the name ${show(before)}, and now has ${show(name)}.`,
            evidence: [call.at, here()],
          });
        // A permission request has a title of its own.
        if (known || via === "permission" || !conversation.connection.offered) return;
        if (body.title) pass();
        else
          report({
            subject: "title",
            message: `The first report of the tool call ${show(call.id)} has no title, so a client has nothing to show for it.`,
          });
      },
    };
  },
});
