import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { outcomeOfCall } from "../../session/tool-effects.js";
import { isOtherClient } from "../desktop/only.js";

export default defineRule({
  id: "tool/command-runs",
  severity: "error",
  summary: "A command runs, whether or not the client offers a terminal",
  harm: "The agent cannot run commands for its user.",
  rank: "broken",
  fix: "When clientCapabilities.terminal is absent, run the command in a child process of your own.",
  protocolVersion: 1,
  source: spec("terminals#checking-support"),
  isFor: isOtherClient,
  twin: "a command does not run",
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
        const { offered, client } = turn.connection;
        // A client that has no terminal is given one only to see whether the agent wants it.
        if (!outcome || (offered?.terminal && !client.terminal)) return;
        const { ran, blamesTerminal, wasOpenlyRefused, toldModel, evidence } = outcome;
        if (ran) pass();
        else if (!offered?.terminal && (wantedTerminal || blamesTerminal))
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
