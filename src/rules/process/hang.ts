import { wasExpected } from "../../judge/diagnosis/diagnosis.js";
import { isSuperseded } from "../../judge/diagnosis/doubts.js";
import { defineRule } from "../../judge/engine/rule.js";
import { JSON_RPC_SPEC } from "../../protocol/sources.js";
import { sentInto, whereItStood } from "../../session/circumstances.js";
import { wasAnswered } from "../../session/turn-facts.js";
import type { Excerpt, Turn } from "../../session/types.js";
import { showTime } from "../../support/text.js";
import { isHang, rerunNeedsOf, severityOfFailure } from "../helpers.js";

const ABORTED_FIX =
  "Let a turn go on through the client's other requests. Wherever you do abort its work, end the turn too.";

/** Where the agent dropped its model's last reply before `limit`, though nobody had cancelled. */
function hungUpUnaskedAt({ modelCalls, cancel }: Turn, limit: Excerpt): Excerpt | undefined {
  const { hungUp, endedAt } = modelCalls.at(-1) ?? {};
  return hungUp && !cancel && endedAt && endedAt.event < limit.event ? endedAt : undefined;
}

export default defineRule({
  id: "process/hang",
  severity: "error",
  summary: "Every request is answered before the deadline",
  harm: "The user waits for ever.",
  rank: "broken",
  fix: "Answer the request on every path, and flush stdout. If the agent is only slow, raise --timeout or --startup-timeout.",
  inV2: {
    fix: 'Answer each request on every path, end all work with a state_update of "idle", and flush stdout. If the agent is only slow, raise --timeout or --startup-timeout.',
  },
  source: `${JSON_RPC_SPEC}#response_object`,
  keyword: "MUST",
  isKnownByScenario: true,
  shortensWaits: true,
  unexercised: "no request was answered in time",
  create: ({ report, pass, notExercised, conversation }) => {
    let answered = false;
    return {
      settled(request) {
        answered ||= wasAnswered(request);
      },
      end({ failures }) {
        const unanswered = failures.filter(
          (request) => !wasAnswered(request) && !isSuperseded(request) && !wasExpected(request, conversation),
        );
        if (unanswered.length > 0) notExercised("a request went unanswered, but not in a way that proves a hang");
        else if (answered) pass();
        for (const request of unanswered) {
          const { timeout, method, turn, at } = request;
          if (!timeout || !isHang(request, conversation)) continue;
          const hungUpAt = turn && hungUpUnaskedAt(turn, timeout.at);
          const arrived = timeout.hadText ? " It had sent some text." : "";
          const progress = hungUpAt ? " The agent had hung up on its model." : arrived;
          const ignored = turn?.givingUpAt && !turn.repliedAt ? " A cancel did not end it either." : "";
          report({
            subject: method,
            origin: `${method} hangs`,
            severity: severityOfFailure(request),
            message: `${request.receipt ? "A prompt had its receipt, but its turn had no idle" : `${method} had no reply`} after ${showTime(timeout.waitedMs)}, and the agent had been silent for ${showTime(timeout.silentMs)}.${whereItStood(request)}${progress}${ignored}`,
            fix: hungUpAt || (turn && sentInto(turn).length > 0) ? ABORTED_FIX : undefined,
            evidence: [
              at,
              hungUpAt ?? turn?.firstOutputAt,
              turn?.modelCalls.findLast(({ reply }) => reply?.calls.length)?.at,
              timeout.at,
            ],
            stderr: timeout.stderr,
            failed: [request],
            cause: [request.unreadableReply],
            rerunNeeds: turn && rerunNeedsOf(turn, conversation),
          });
        }
      },
    };
  },
});
