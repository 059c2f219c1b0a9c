import { defineRule } from "../../judge/engine/rule.js";
import { shapeOfUpdate } from "../../protocol/shapes.js";
import { spec } from "../../protocol/sources.js";
import { dig } from "../../support/json.js";
import { show } from "../../support/text.js";
import { LOST_OUTPUT, READS_STOP_REASON } from "../explanations.js";
import { NEWER_MAY_ALLOW, NEWER_MAY_SETTLE, unlessNewer } from "./newer-release.js";

export default defineRule({
  id: "schema/valid",
  severity: "error",
  summary: "Every message fits its method's definition in the official schema",
  harm: "The client drops the field or the whole message, so the user never sees it.",
  rank: "broken",
  fix: unlessNewer(
    "Correct the field that is named. A client on the official SDK drops the field or the whole message, often without a word.",
  ),
  source: spec("schema"),
  explains: [...LOST_OUTPUT, ...READS_STOP_REASON, "jsonrpc/request-refused"],
  covers: [
    "SCHEMA-001",
    "INIT-001",
    "SESSION-001",
    "PROMPT-001",
    "PROMPT-002",
    "LOAD-001",
    "LOAD-003",
    "RESUME-001",
    "LIST-001",
    "MODES-001",
    "MODES-002",
    "AUTH-006",
    "PLAN-004",
  ],
  faultsStopReason: (subject) => subject.startsWith("session/prompt stopReason"),
  unexercised: "the agent sent no message with a definition",
  create: ({ report, pass, conversation }) => ({
    message({ method, body, key, problem }) {
      if (!problem) {
        if (key) pass();
        return;
      }
      const subject = `${method} ${problem.field}`;
      const fields = [problem.pointer];
      const kind = dig(body, "update", "sessionUpdate");
      if (method === "session/load" && body === null) {
        report({
          subject,
          fields,
          severity: "warning",
          message: "session/load returned null.",
          harm: "A strict client takes a load that worked for a failure.",
          rank: "cosmetic",
          fix: "Return {} when there is nothing to say.",
        });
      } else if (
        method === "session/update" &&
        conversation.connection.version === 1 &&
        shapeOfUpdate(kind, 1)?.unstable
      ) {
        const message = `Only the unstable schema has the update ${show(kind)}, so a client may reject it. ${NEWER_MAY_SETTLE}`;
        report({
          subject: `${method} ${kind}`,
          severity: "note",
          message,
          fields,
          fix: "Send it only to a client that asks for it.",
        });
      } else
        report({
          subject,
          fields,
          origin: `invalid ${problem.field || method}`,
          message: `In ${method}, ${problem.message} ${NEWER_MAY_ALLOW}`,
        });
    },
  }),
});
