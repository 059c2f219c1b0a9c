import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "process/no-orphans",
  severity: "warning",
  summary: "The agent leaves no process behind",
  harm: "Processes pile up on the user's machine after the agent has gone.",
  rank: "nuisance",
  fix: "Keep track of the processes that you start, and end them before you exit.",
  source: spec("transports#stdio"),
  covers: ["SHUTDOWN-001"],
  unexercised: "processes were not looked for after an orderly exit",
  create: ({ report, pass, notExercised, here, conversation }) => ({
    observation(event) {
      if (event.event !== "orphans") return;
      if (event.commands.length === 0 && event.partial)
        notExercised("none was found, but this system cannot show one that has left its parent and its environment");
      else if (event.commands.length === 0) pass();
      else
        report({
          subject: "children",
          message: `The agent exited and left running: ${event.commands.map((command) => show(command)).join(", ")}.`,
          evidence: [conversation.connection.exit?.at, here()],
        });
    },
  }),
});
