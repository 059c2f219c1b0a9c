import { guessAtError } from "../../judge/diagnosis/agent-words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { MISTAKES } from "../../protocol/probes.js";
import { spec } from "../../protocol/sources.js";
import { dig, stringAt } from "../../support/json.js";
import { listed } from "../../support/text.js";

const namesVersions = (data: unknown): boolean =>
  typeof dig(data, "requested") === "number" && Array.isArray(dig(data, "supported"));

const ACCEPTED = {
  harm: "A request that is wrong seems to have worked, so the client goes on from a false belief.",
  fix: "Refuse the request, with the error code that is expected.",
};

export default defineRule({
  id: "jsonrpc/error-code",
  severity: "warning",
  summary: "A wrong request gets the error code that the spec gives for it",
  harm: "The client cannot tell what was wrong with a request, so it shows a vaguer error or none.",
  rank: "cosmetic",
  fix: "Answer with the error code that is expected, so that a client can tell what went wrong.",
  source: spec("error#error-codes"),
  keyword: "SHOULD",
  covers: ["JSONRPC-004", "LIST-003", "ERROR-002", "ERROR-003", "ERROR-004", "ERROR-005", "ERROR-006", "ERROR-007"],
  unexercised: "no wrong request got an answer that could be judged",
  fields: ["/error/code"],
  reportsEveryFault: true,
  create: ({ report, pass, here }) => ({
    settled({ mistake, method, params, error, result, at, gaveUpAt, connection }) {
      // By the time that such a late reply was made, initialize may have been read.
      if (mistake === "before-initialize" && gaveUpAt) return;
      if (!mistake || !(error || result) || (error && (guessAtError(error, false) || Number.isNaN(error.code)))) return;
      const { code, what, advisory, mustInV2 } = MISTAKES[mistake];
      const isMust = mustInV2 && connection.version === 2;
      // An agent that lacks the method altogether is right to say so.
      if (code === undefined || (advisory && error?.code === ERROR.methodNotFound)) return;
      const evidence = [at, here()];
      if (error?.code !== code) {
        // Working without being advertised harms no client that keeps to the spec.
        const isHarmless =
          advisory || (mistake === "unadvertised-method" && (result || error?.code === ERROR.notFound));
        const names = Object.keys(params);
        const given =
          mistake === "missing-parameter" ? ` with ${names.length > 0 ? `only ${listed(names)}` : "no params"}` : "";
        report({
          subject: mistake,
          severity: isMust ? "error" : isHarmless ? "note" : "warning",
          keyword: isMust ? "MUST" : undefined,
          message: `For ${what}, ${method}${given} ${error ? `gave error ${error.code}` : "succeeded"}. Expected error ${code}.`,
          evidence,
          ...(!error && ACCEPTED),
        });
      } else if (code === ERROR.notFound && stringAt(error.data, "sessionId") === undefined) {
        report({
          subject: "data.sessionId",
          severity: isMust ? "error" : "note",
          keyword: isMust ? "MUST" : undefined,
          message: `The error for ${what} has no data.sessionId, from which a client reads which one.`,
          evidence,
          fix: 'Add "data": { "sessionId": … } to the error.',
        });
      } else if (code === ERROR.unsupportedVersion && !namesVersions(error.data)) {
        report({
          subject: "data.supported",
          severity: "error",
          keyword: "MUST",
          message: `The error for ${what} does not say which were asked for and which the agent has.`,
          evidence,
          fix: 'Add "data": { "requested": …, "supported": […] } to the error.',
        });
      } else pass();
    },
  }),
});
