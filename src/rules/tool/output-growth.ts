import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { followedCalls } from "../../session/followed-calls.js";

/** Output may be sent in pieces with their envelopes, then whole, in `content` and in `rawOutput`. */
const FAIR_MULTIPLE = 10;

const kilobytes = (bytes: number): string => `${Math.round(bytes / 1000)} kB`;

export default defineRule({
  id: "tool/output-growth",
  severity: "warning",
  summary: "What the client is sent grows in step with what a command prints",
  harm: "A long build or test run stalls the user's editor.",
  rank: "nuisance",
  fix: "Do not send all the output so far each time that more arrives. Send its last lines, or update seldom, and send the whole once at the end.",
  source: spec("tool-calls#updating"),
  needsModel: true,
  unexercised: "no command that prints at length was shown to the client",
  isIntermittent: true,
  create: ({ report, pass }) => ({
    turn(turn) {
      for (const { after, toolCall, evidence } of followedCalls(turn)) {
        const [printed, sent] = [after?.printed, toolCall?.shown?.bytes];
        if (!printed || !sent) continue;
        if (sent <= printed * FAIR_MULTIPLE) pass();
        else
          report({
            subject: "resent",
            message: `A command printed ${kilobytes(printed)}, a line at a time, and the client was sent ${kilobytes(sent)} for it. A long build would stall the client.`,
            evidence,
          });
      }
    },
  }),
});
