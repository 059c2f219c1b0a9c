import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { shapeOfErrorCode } from "../../protocol/shapes.js";
import { spec } from "../../protocol/sources.js";
import { NEWER_MAY_DEFINE, NEWER_MAY_SETTLE, unlessNewer } from "../schema/newer-release.js";

const isReserved = (code: number): boolean => code >= -32899 && code <= -32000 && !(code > -32800 && code < -32768);

export default defineRule({
  id: "jsonrpc/reserved-code",
  severity: "warning",
  summary: "The agent's own error codes lie outside the reserved ranges",
  harm: "The client may take the error for another, and show the wrong words.",
  rank: "cosmetic",
  fix: unlessNewer("Use a code that the spec defines, or one outside -32768..-32000 and -32899..-32800."),
  source: spec("error#error-codes"),
  keyword: "SHOULD",
  covers: ["ERROR-008"],
  unexercised: "no request got an error with a code",
  fields: ["/error/code"],
  reportsEveryFault: true,
  create: ({ report, pass }) => ({
    settled({ error, method, connection }) {
      if (!error || Number.isNaN(error.code)) return;
      const [subject, answered] = [String(error.code), `${method} was answered with error ${error.code}`];
      // With this code, an agent that has only v2 turns down an offer of 1.
      const isOfHandshake = error.code === ERROR.unsupportedVersion;
      const defined = shapeOfErrorCode(error.code, isOfHandshake ? 2 : connection.version);
      if (isOfHandshake && method !== "initialize")
        report({ subject, message: `${answered}, which is only for a protocol version that initialize offers.` });
      else if (defined?.unstable)
        report({
          subject,
          severity: "note",
          message: `${answered}, which only the unstable schema defines. ${NEWER_MAY_SETTLE}`,
          fix: "Do not rely on a client knowing the code: let the message say what happened.",
        });
      else if (defined || !isReserved(error.code)) pass();
      else
        report({
          subject,
          message: `${answered}, which is reserved, and which the schema does not define. ${NEWER_MAY_DEFINE}`,
        });
    },
  }),
});
