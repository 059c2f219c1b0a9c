import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { isAsConfigured, isInReadOnlyMode } from "../../session/turn-facts.js";
import { lineToName, toolList } from "../../support/tool-advice.js";
import { judgingTurnRequests } from "../model/requests.js";

const WORKING_KINDS = ["shell", "write", "edit"];
const PURPOSES = { shell: "run a command", write: "make a file" };

const fixFor = (...kinds: string[]): string =>
  `If it has such a tool by another name, add to the config: ${lineToName(...kinds)}. If it should have one, "expect": { "tools": { "${kinds[0]}": true } } makes this an error.`;

export default defineRule({
  id: "tool/offered",
  severity: "warning",
  summary: "The model is offered tools with which to run a command and to make a file",
  harm: "The agent may be unable to run commands or make files.",
  rank: "cosmetic",
  fix: fixFor("shell", "write"),
  source: spec("tool-calls"),
  needsModel: true,
  unexercised: "no session's first turn, with the user's own settings, showed its tools",
  create: (context) =>
    judgingTurnRequests(context, ({ tools, call: { toolKinds, describesTools } }, turn) => {
      if (!toolKinds || !isAsConfigured(turn, context.conversation)) return undefined;
      if (tools.length === 0) {
        const expected = Object.values(context.conversation.header?.expect?.tools ?? {});
        if (expected.length > 0 && !expected.includes(true)) return [];
        const isMeant = describesTools !== false || isInReadOnlyMode(turn);
        return [
          {
            subject: "none",
            severity: isMeant ? "note" : "warning",
            message: `The request to the model offers no tools at all${describesTools ? ". Its texts may describe some, which acp-check cannot call" : ", so the model can only talk"}.`,
            rank: isMeant ? undefined : "broken",
            fix: 'If the agent has tools, send them with each request of a turn. If it is meant to have none, say so in the config: "expect": { "tools": { "shell": false } }.',
          },
        ];
      }
      const offered = `Its tools are: ${toolList(tools.map(({ name }) => name))}.`;
      if (!toolKinds.some((kind) => WORKING_KINDS.includes(kind)))
        return [
          {
            subject: "none",
            severity: "note",
            message: `The model is offered no tool that is known to run a command or change a file, so neither was checked. ${offered}`,
          },
        ];
      // With no tool left over, there is none that the guess can have missed.
      const lacking = tools.length > toolKinds.length ? Object.entries(PURPOSES) : [];
      return lacking
        .filter(([kind]) => !toolKinds.includes(kind))
        .map(([kind, purpose]) => ({
          subject: kind,
          severity: "note" as const,
          message: `The model is offered no tool that is known to ${purpose}, so that was not checked. ${offered}`,
          fix: fixFor(kind),
        }));
    }),
});
