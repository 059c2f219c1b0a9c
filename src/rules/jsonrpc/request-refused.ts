import { detailsOf } from "../../judge/diagnosis/agent-words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";
import { show } from "../../support/text.js";

/** An agent may look for a file or an extension that is not there, and a client may drop what a cancel has ended. */
const TO_BE_EXPECTED: number[] = [ERROR.notFound, ERROR.methodNotFound, ERROR.cancelled];
const OF_BAD_REQUEST: number[] = [ERROR.invalidParams, ERROR.invalidRequest];

export default defineRule({
  id: "jsonrpc/request-refused",
  severity: "warning",
  summary: "The client does not turn down the agent's requests",
  harm: "The user never sees the agent's question, or its file or command does not work.",
  rank: "broken",
  fix: "Read the client's error, and send what it asks for.",
  source: `${JSON_RPC_SPEC}#error_object`,
  unexercised: "the client answered no request of the agent",
  fields: ["/error"],
  create: ({ report, pass, here, conversation }) => ({
    answer({ method, path, error, askedAt, turn }) {
      if (!error) return pass();
      const isWork = /^(fs|terminal)\//.test(method);
      // A scenario fails a permission request on purpose, and may itself have named a path that cannot work.
      const mayBeOurs = !isWork || turn?.attachments.length || turn?.modelCalls.some(({ calls }) => calls);
      if (TO_BE_EXPECTED.includes(error.code) || turn?.cancel || (conversation.header?.scenario && mayBeOurs)) return;
      // The file or the command may be the model's choice, and any other error may be the client's own trouble.
      const isAgents = !isWork && OF_BAD_REQUEST.includes(error.code);
      report({
        subject: method,
        severity: isAgents ? "warning" : "note",
        message: `The client answered ${method}${path ? ` for ${show(path, 200)}` : ""} with error ${error.code} ${show(detailsOf(error), 240)}.`,
        fix: isWork
          ? "Give such an error to the model as the tool's result. For a file outside the session's folders, use the disk."
          : undefined,
        evidence: [askedAt, here()],
        cause: [askedAt],
      });
    },
  }),
});
