import { defineRule } from "../../judge/engine/rule.js";
import { DESKTOP_GUIDE } from "../../protocol/sources.js";
import { outcomeOfCall } from "../../session/tool-effects.js";

export default defineRule({
  id: "desktop/command-runs",
  severity: "error",
  summary: "A command runs though the client offers no terminal",
  harm: "The agent cannot run commands for its user.",
  rank: "broken",
  fix: "When clientCapabilities.terminal is absent, run the command in a child process of your own.",
  inV2: { fix: "Run the command in a child process of your own. No client runs commands in v2." },
  source: DESKTOP_GUIDE,
  explains: ["permission/allowed-runs"],
  needsModel: true,
  unexercised: "no turn whose only call was a scripted command could be followed to its end",
  create({ report, pass, notExercised }) {
    let wantedTerminal = false;
    return {
      agentRequest({ method }) {
        wantedTerminal ||= method.startsWith("terminal/");
      },
      turn(turn) {
        const outcome = outcomeOfCall(turn, "shell");
        if (!outcome) return;
        const { ran, blamesTerminal, wasOpenlyRefused, toldModel, evidence } = outcome;
        if (ran) pass();
        else if (wantedTerminal || blamesTerminal)
          report({
            subject: "command",
            message: `The command did not run, for want of a terminal. ${toldModel}`,
            evidence,
          });
        else if (turn.permissions.length > 0)
          notExercised("a command was allowed and did not run, but not for want of a terminal");
        else
          report({
            subject: "command",
            severity: wasOpenlyRefused ? "note" : "warning",
            message: `The command did not run, and no permission was asked. ${toldModel}`,
            evidence,
            fix: 'If the agent\'s own settings or sandbox forbid it, change them with "mode", "env" or "modelTools" in the config.',
          });
      },
    };
  },
});
