import { isAsConfigured } from "../../conversation/turn-facts.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { listed } from "../../support/text.js";
import { judgingTurnRequests } from "../model/requests.js";

const WORKING_KINDS = ["shell", "write", "edit"];

export default defineRule({
  id: "tool/offered",
  severity: "note",
  summary: "The model is offered a tool with which to run a command or change a file",
  fix: 'That is up to the agent. If it has such a tool by another name, name it in "modelTools"; if it should have one, "expect": { "tools": { "write": true } } makes this an error.',
  source: spec("tool-calls"),
  needsModel: true,
  unexercised: "no request of a turn showed its tools",
  create: (context) =>
    judgingTurnRequests(context, ({ tools, call: { toolKinds } }, turn) => {
      if (!toolKinds || !isAsConfigured(turn, context.conversation)) return undefined;
      if (toolKinds.some((kind) => WORKING_KINDS.includes(kind))) return [];
      const offered = listed(tools.map(({ name }) => name)) || "none";
      return [
        {
          subject: "none",
          message: `The model is offered no tool that is known to run a command or change a file. Its tools are: ${offered}.`,
        },
      ];
    }),
});
