import { defineRule } from "../../judge/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";

const DEFINED: number[] = Object.values(ERROR);
const isReserved = (code: number): boolean => code >= -32899 && code <= -32000 && !(code > -32800 && code < -32768);

export default defineRule({
  id: "jsonrpc/reserved-code",
  severity: "warning",
  summary: "The agent's own error codes lie outside the reserved ranges",
  fix: "Use a code that the spec defines, or one outside -32768..-32000 and -32899..-32800.",
  source: spec("error#error-codes"),
  keyword: "SHOULD",
  covers: ["ERROR-008"],
  unexercised: "the agent sent no error",
  fields: ["/error/code"],
  create: ({ report, pass }) => ({
    settled({ error, method }) {
      if (!error) return;
      const isDefined =
        error.code === ERROR.unsupportedVersion ? method === "initialize" : DEFINED.includes(error.code);
      if (!isReserved(error.code) || isDefined) pass();
      else
        report({
          subject: String(error.code),
          message: `${method} was answered with error ${error.code}, which is reserved and has no meaning in ACP.`,
        });
    },
  }),
});
