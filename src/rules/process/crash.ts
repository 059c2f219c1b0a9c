import { quitForLogin } from "../../conversation/progress.js";
import type { Connection, Request } from "../../conversation/types.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { showTime } from "../../support/text.js";
import { hasOwnRule } from "../expectations.js";

export default defineRule({
  id: "process/crash",
  severity: "error",
  summary: "The agent keeps running until its stdin is closed",
  fix: "Catch errors in handlers and answer with a JSON-RPC error. The end of stderr usually shows the cause.",
  source: spec("transports#stdio"),
  unexercised: "the trace does not show how the agent ended",
  create({ report, pass, conversation }) {
    const lastRequests = new Map<Connection, Request>();
    return {
      request: (request) => lastRequests.set(request.connection, request),
      process(connection) {
        const { exit, stderr, otherVersion, initializeResult } = connection;
        if (!exit) return;
        if (!exit.unprompted) return pass();
        const cause = exit.awaited ?? lastRequests.get(connection);
        if (otherVersion !== undefined || quitForLogin(connection, conversation) || (cause && hasOwnRule(cause)))
          return;
        const when = exit.awaited ? `while ${exit.awaited.method} was awaited` : "with no request open";
        report({
          subject: exit.awaited?.method ?? "idle",
          message: `The agent ${exit.how} ${when}, ${showTime(exit.silentMs)} after its ${connection.lastOutputT > 0 ? "last output" : "start"}.`,
          fix: initializeResult
            ? undefined
            : "Check that this command starts the agent in its ACP mode, which often takes a flag. The end of stderr usually shows the cause.",
          evidence: [exit.awaited?.at, exit.at],
          stderr,
        });
      },
    };
  },
});
