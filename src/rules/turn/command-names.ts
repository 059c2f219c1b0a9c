import { defineRule } from "../../judge/engine/rule.js";
import { commandsIn } from "../../protocol/accessors.js";
import { specV2 } from "../../protocol/sources.js";
import { dig } from "../../support/json.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "turn/command-names",
  severity: "error",
  protocolVersion: 2,
  summary: "Slash commands have different names, with no white space",
  harm: "The user cannot call one of the slash commands.",
  rank: "broken",
  fix: "Give each command a name of its own, of one word.",
  source: specV2("slash-commands"),
  keyword: "MUST",
  unexercised: "the agent advertised no slash command",
  fields: ["/params/update/availableCommands"],
  create: ({ report, pass }) => ({
    message({ body }) {
      const names = commandsIn(body) ?? commandsIn(dig(body, "update"));
      if (!names?.length) return;
      const spaced = names.find((name) => /\s/.test(name));
      const repeated = names.find((name, index) => names.indexOf(name) < index);
      if (spaced !== undefined)
        report({ subject: "space", message: `The command ${show(spaced)} has white space in its name.` });
      else if (repeated !== undefined)
        report({ subject: "repeated", message: `Two commands have the name ${show(repeated)}.` });
      else pass();
    },
  }),
});
