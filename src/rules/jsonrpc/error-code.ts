import { needsLogin } from "../../conversation/symptoms.js";
import { defineRule } from "../../judge/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";
import { stringAt } from "../../support/json.js";

interface Expected {
  code: number;
  what: string;
  /** The spec gives the code without saying SHOULD. */
  advisory?: boolean;
}

const EXPECTED = new Map<string | undefined, Expected>([
  ["unknown-method", { code: ERROR.methodNotFound, what: "an unknown method" }],
  ["unadvertised-method", { code: ERROR.methodNotFound, what: "a method that it does not advertise" }],
  ["before-initialize", { code: ERROR.invalidRequest, what: "a request ahead of initialize" }],
  ["unknown-session", { code: ERROR.notFound, what: "an unknown session" }],
  ["closed-session", { code: ERROR.notFound, what: "a closed session" }],
  ["unknown-cursor", { code: ERROR.invalidParams, what: "an invented cursor" }],
  ["missing-parameter", { code: ERROR.invalidParams, what: "a missing parameter", advisory: true }],
  ["unknown-mode", { code: ERROR.invalidParams, what: "an unknown mode", advisory: true }],
  ["unknown-option", { code: ERROR.invalidParams, what: "an unknown config option", advisory: true }],
  ["unknown-value", { code: ERROR.invalidParams, what: "an unknown config value", advisory: true }],
]);

export default defineRule({
  id: "jsonrpc/error-code",
  severity: "warning",
  summary: "A wrong request gets the error code that the spec gives for it",
  fix: "Use the spec's error codes, so that a client can tell what went wrong.",
  source: spec("error#error-codes"),
  covers: ["JSONRPC-004", "LIST-003", "ERROR-002", "ERROR-003", "ERROR-004", "ERROR-005", "ERROR-006", "ERROR-007"],
  unexercised: "no wrong request was answered",
  create: ({ report, pass, here }) => ({
    settled({ probe = "", method, error, result, at }) {
      const expected = EXPECTED.get(probe);
      if (!expected || !(error || result) || (error && (needsLogin(error) || Number.isNaN(error.code)))) return;
      const { code, what, advisory } = expected;
      const evidence = [at, here()];
      // session/invented-id reports a session that was accepted.
      if (result && code === ERROR.notFound) return;
      // A method that is missing altogether is the finding of the rule for that method.
      if (advisory && error?.code === ERROR.methodNotFound) return;
      if (error?.code !== code) {
        // Working without being advertised harms no client that keeps to the spec.
        const isHarmless = advisory || (probe === "unadvertised-method" && (result || error?.code === ERROR.notFound));
        const message = `For ${what}, ${method} ${error ? `gave error ${error.code}` : "succeeded"}. Expected error ${code}.`;
        report({
          subject: probe,
          severity: isHarmless ? "note" : "warning",
          message,
          evidence,
          fix: `Answer ${what} with error ${code}.`,
        });
      } else if (code === ERROR.notFound && stringAt(error.data, "sessionId") === undefined) {
        report({
          subject: "data.sessionId",
          severity: "note",
          message: `The error for ${what} does not say which one.`,
          evidence,
          fix: 'Add "data": { "sessionId": … } to the error.',
        });
      } else pass();
    },
  }),
});
