import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { type FollowedCall, followedCalls } from "../../session/followed-calls.js";
import { groupBy } from "../../support/lists.js";

function faultOf(batch: FollowedCall[]): Violation | undefined {
  const ran = batch.filter((call) => call.ran);
  if (ran.length < batch.length)
    return {
      subject: "not-run",
      message: `The model made ${batch.length} calls in one reply, and ${ran.length} of them ran.`,
      fix: "Collect a reply's calls by their index or id, and run them all.",
    };
  const shown = batch.flatMap(({ toolCall }) => toolCall ?? []);
  if (new Set(shown).size < shown.length)
    return { subject: "one-id", message: "Calls of one reply were shown to the client under one toolCallId." };
  const isUnderAnother = ({ after, toolCall }: FollowedCall): boolean =>
    shown.some((other) => toolCall && other !== toolCall && other.shown?.marks.has(after?.output ?? ""));
  return batch.some(isUnderAnother)
    ? { subject: "wrong-output", message: "The output of one call was shown to the client under the id of another." }
    : undefined;
}

export default defineRule({
  id: "tool/batch",
  severity: "warning",
  summary: "All the calls of one reply run, and each is shown under its own id with its own output",
  harm: "Of several calls at once, some are left out or shown with another's output.",
  rank: "misleading",
  fix: "Give each call a toolCallId and a buffer of its own. Do not keep them as the turn's current tool.",
  source: spec("tool-calls"),
  needsModel: true,
  unexercised: "no reply with several calls that all had to run could be followed",
  create: ({ report, pass }) => ({
    turn(turn) {
      const watched = followedCalls(turn).filter(({ ran, isBesideRefusal }) => ran !== undefined && !isBesideRefusal);
      for (const batch of groupBy(watched, ({ request }) => request).values()) {
        // An agent may stop at the first call that fails.
        const mayStop = batch.some(({ after }) => after?.exitCode);
        if (batch.length < 2 || mayStop || !batch.some(({ ran }) => ran)) continue;
        const fault = faultOf(batch);
        if (fault) report({ ...fault, evidence: batch.flatMap(({ evidence }) => evidence) });
        else pass();
      }
    },
  }),
});
