import { wasRefused } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { problemWith, validatorFor } from "../../protocol/validate.js";
import type { JsonObject } from "../../support/json.js";

export default defineRule({
  id: "handshake/negotiation",
  severity: "error",
  summary: "Offered a version that it does not speak, the agent answers with its own latest",
  harm: "The agent does not start, or not at its best version, in a client that offers a newer protocol.",
  rank: "broken",
  fix: "Answer any offer with the highest version that you implement. Recent Desktop builds are reported to offer 2.",
  inV2: { fix: "Answer any offer with the highest version that you implement and that is not above it." },
  source: spec("initialization#version-negotiation"),
  keyword: "MUST",
  covers: ["INIT-003"],
  unexercised: "no offer of a higher version could be judged",
  fields: ["/result/protocolVersion"],
  create: ({ report, pass, conversation }) => ({
    settled(request) {
      const { method, params, result, mistake, connection, at, endedAt } = request;
      const [offer, answer] = [params.protocolVersion, result?.protocolVersion];
      if (method !== "initialize" || typeof offer !== "number" || offer < 2 || mistake) return;
      const evidence = [at, endedAt];
      const isOnlyOfV2 = params.clientCapabilities === undefined;
      // An agent that speaks v2 may refuse an offer that lacks v2's `info`.
      if (wasRefused(request, conversation) && params.info)
        report({
          subject: "refused",
          message: `An offer of version ${offer}${isOnlyOfV2 ? ", with only the fields of v2," : ""} ${failureOf(request)}.`,
          fix: isOnlyOfV2
            ? "Read `info` and `capabilities`. Such an offer need have no `clientInfo` or `clientCapabilities`."
            : undefined,
          evidence,
          failed: [request],
        });
      if (!Number.isInteger(answer)) return;
      const start = `Offered version ${offer}, the agent answered ${answer}`;
      const hasV2 =
        conversation.header?.protocolVersion === 2 &&
        conversation.connections.some((other) => other.features && other.otherVersion === undefined);
      if (answer === 1 && hasV2)
        return report({ subject: "lower", message: `${start}, though it speaks 2.`, evidence });
      if (answer === 1 || connection.otherVersion === undefined) return pass();
      const problem = whyAnEcho(result);
      if (problem) report({ subject: "echo", message: `${start}, ${problem}`, evidence });
      else if (conversation.header?.triesBoth) pass();
      else
        report({
          subject: "v2",
          severity: "note",
          message: "The agent also speaks protocol v2. Only its v1 was judged.",
          evidence,
          fix: "Add --protocol both to judge v2 too. Desktop may choose it.",
        });
    },
  }),
});

function whyAnEcho(result: JsonObject | undefined): string | undefined {
  const validate = result?.protocolVersion === 2 && validatorFor("agent response initialize", 2);
  if (!validate) return "a version that does not exist, so it seems to echo the offer.";
  const misfit = problemWith(validate, result, "result");
  return (
    misfit &&
    `but its answer does not have the shape of v2, so it seems to echo the offer. By v2's schema: ${misfit.message}`
  );
}
