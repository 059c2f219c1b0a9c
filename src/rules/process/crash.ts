import { reasonToQuit } from "../../judge/diagnosis/diagnosis.js";
import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { whereItStood } from "../../session/circumstances.js";
import { showTime } from "../../support/text.js";
import { severityOfFailure } from "../helpers.js";

const NOT_ACP =
  "Check that this command starts the agent in its ACP mode, which often takes a flag. The end of stderr usually shows the cause.";

export default defineRule({
  id: "process/crash",
  severity: "error",
  summary: "The agent keeps running until its stdin is closed",
  harm: "The agent dies, and all of the user's open sessions with it.",
  rank: "broken",
  fix: "Catch errors in handlers and answer with a JSON-RPC error. The end of stderr usually shows the cause.",
  source: spec("transports#stdio"),
  isKnownByScenario: true,
  unexercised: "the trace shows no end of the agent that could be judged",
  create: ({ report, pass, conversation }) => ({
    process(connection) {
      const { exit, stderr, speaksOnly, initializeResult } = connection;
      if (!exit) return;
      if (!exit.unprompted) return pass();
      if (speaksOnly !== undefined || reasonToQuit(connection, conversation)) return;
      const { awaited } = exit;
      const cause = awaited ? (awaited.mistake ?? awaited.follows) : connection.lastAction;
      const when = awaited ? `while ${awaited.method} was awaited` : "with no request open";
      const isEarly = cause === "before-initialize";
      const lost = conversation.failures.filter(
        (request) => request.connection === connection && request.ending === "exit",
      );
      report({
        // What is known of a lesser crash must not cover a grave one.
        subject: isEarly ? cause : (awaited?.method ?? "idle"),
        origin: `a crash ${when}`,
        severity: severityOfFailure(awaited ?? { follows: connection.lastAction }),
        message: `The agent ${exit.how} ${when}, ${showTime(exit.silentMs)} after its ${connection.lastOutputAt ? "last output" : "start"}.${isEarly ? " It had been sent a request ahead of initialize." : awaited ? whereItStood(awaited) : ""}`,
        fix: isEarly
          ? "Answer a request that comes ahead of initialize with error -32600, and keep running."
          : initializeResult
            ? undefined
            : NOT_ACP,
        evidence: [awaited?.at, exit.at],
        stderr,
        failed: lost,
        cause: [exit.at],
      });
    },
  }),
});
