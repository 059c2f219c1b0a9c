import { defineRule } from "../../judge/engine/rule.js";
import { endsSession } from "../../protocol/methods.js";
import { specV2 } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import type { Excerpt, Permission, Turn } from "../../session/types.js";
import { showTime } from "../../support/text.js";

/** The cancel or the close that came while a request was open. */
function stopOf({ cancel, actions }: Turn, { session, at }: Permission): Excerpt | undefined {
  const close = actions.find(({ method = "", elsewhere }) => endsSession(method) && !elsewhere);
  const ofChild = session?.child && session.stoppedAt;
  return [cancel?.at, close?.at, ofChild].find((stop) => stop && stop.event > at.event);
}

export default defineRule({
  id: "permission/withdrawn",
  severity: "error",
  protocolVersion: 2,
  summary: "A cancel or a close does not wait for an open permission request, and takes it back",
  harm: "After Stop, the user is still asked to allow work that should be over.",
  rank: "broken",
  fix: "When work is stopped, send $/cancel_request for each of its open requests, those of its subagents too, and do not wait for their replies.",
  source: specV2("cancellation"),
  keyword: "MUST",
  unexercised: "no permission request was left open for long enough after its work was stopped",
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      for (const permission of turn.permissions) {
        const { session, withdrawn, answeredAt, at } = permission;
        const stoppedAt = stopOf(turn, permission);
        if (!stoppedAt || (answeredAt && answeredAt.event < stoppedAt.event)) continue;
        if (withdrawn) {
          pass();
          continue;
        }
        const until = answeredAt ?? turn.connection.stdinClosedAt;
        const waitedMs = until ? awakeBetween(stoppedAt, until) : 0;
        // A child that runs in the background outlives a cancel of its parent.
        const isSpared = session?.child && session.work?.stopReason !== "cancelled" && !session.closed;
        if (!until || waitedMs < PATIENCE.withdrawal || isSpared || conversation.limit) continue;
        const waited = !turn.endedAt || turn.endedAt.event > until.event;
        report({
          subject: session?.child ? "subagent" : waited ? "waits" : "left-open",
          message: `${showTime(waitedMs)} after the work was stopped, its permission request had not been withdrawn${waited ? ", and the turn had not ended" : ", so the user is still asked"}.`,
          evidence: [at, stoppedAt, turn.endedAt, until],
        });
      }
    },
  }),
});
