import { offersTerminal } from "../../client/profiles/profile.js";
import { defineRule } from "../../judge/engine/rule.js";
import { isShellLine } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "terminal/command",
  severity: "warning",
  summary: "A terminal's `command` is one program, and no line for a shell",
  harm: "In a client that uses no shell, no command of the agent runs.",
  rank: "broken",
  fix: 'Name the shell yourself, as in "command": "sh", "args": ["-c", line], or give the program and its arguments apart.',
  protocolVersion: 1,
  source: spec("terminals#executing-commands"),
  explains: ["jsonrpc/request-refused"],
  concerns: offersTerminal,
  unexercised: "the agent created no terminal",
  fields: ["/params/command"],
  create: ({ report, pass, conversation }) => ({
    agentRequest({ method, params: { command } }) {
      if (method !== "terminal/create" || typeof command !== "string" || !conversation.connection.offered?.terminal)
        return;
      if (isShellLine(command))
        report({
          subject: "shell-line",
          message: `terminal/create has a whole line in "command": ${show(command, 200)}. Only some clients hand that to a shell.`,
        });
      else pass();
    },
  }),
});
