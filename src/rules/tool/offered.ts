import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { isAsConfigured } from "../../session/turn-facts.js";
import { lineToName, toolList } from "../../support/tool-advice.js";
import { judgingTurnRequests } from "../model/requests.js";

const WORKING_KINDS = ["shell", "write", "edit"];
const PURPOSES = { shell: "run a command", write: "make a file" };

const fixFor = (...kinds: string[]): string =>
  `If it has such a tool by another name, add to the config: ${lineToName(...kinds)}. If it should have one, "expect": { "tools": { "${kinds[0]}": true } } makes this an error.`;

export default defineRule({
  id: "tool/offered",
  severity: "note",
  summary: "The model is offered tools with which to run a command and to make a file",
  harm: "The agent may be unable to run commands or make files.",
  rank: "cosmetic",
  fix: fixFor("shell", "write"),
  source: spec("tool-calls"),
  needsModel: true,
  unexercised: "no session's first turn, with the user's own settings, showed its tools",
  create: (context) =>
    judgingTurnRequests(context, ({ tools, call: { toolKinds } }, turn) => {
      if (!toolKinds || !isAsConfigured(turn, context.conversation)) return undefined;
      if (tools.length === 0)
        return [
          {
            subject: "none",
            message: "The request to the model offers no tools at all, so the model can only talk.",
            fix: 'If the agent has tools, send them with each request of a turn. "expect": { "tools": { "shell": true } } makes this an error.',
          },
        ];
      const offered = `Its tools are: ${toolList(tools.map(({ name }) => name))}.`;
      if (!toolKinds.some((kind) => WORKING_KINDS.includes(kind)))
        return [
          {
            subject: "none",
            message: `The model is offered no tool that is known to run a command or change a file, so neither was checked. ${offered}`,
          },
        ];
      // With no tool left over, there is none that the guess can have missed.
      const lacking = tools.length > toolKinds.length ? Object.entries(PURPOSES) : [];
      return lacking
        .filter(([kind]) => !toolKinds.includes(kind))
        .map(([kind, purpose]) => ({
          subject: kind,
          message: `The model is offered no tool that is known to ${purpose}, so that was not checked. ${offered}`,
          fix: fixFor(kind),
        }));
    }),
});
