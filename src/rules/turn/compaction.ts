import { defineRule } from "../../judge/engine/rule.js";
import { isFinal } from "../../protocol/accessors.js";
import { COMPACT_COMMAND } from "../../protocol/methods.js";
import { rfd } from "../../protocol/sources.js";
import { ranFreely } from "../../session/turn-facts.js";
import type { Excerpt, ObservedSession, Turn } from "../../session/types.js";
import { asString } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { clip, show } from "../../support/text.js";

interface Compaction {
  id: string;
  status: unknown;
  /** Where it got that status. */
  at: Excerpt;
  /** The turn in which it began. */
  turn: Turn | undefined;
}

export default defineRule({
  id: "turn/compaction",
  severity: "warning",
  summary: "Each compaction has an id of its own, and comes to an end",
  harm: "A compaction seems to go on for ever, or two are shown as one.",
  rank: "misleading",
  fix: 'Give each compaction a new compactionId, and end it with "completed", "failed" or "cancelled", also when it throws.',
  source: rfd("session-compaction"),
  unexercised: "no compaction was seen to end",
  create({ report, pass, here, notExercised }) {
    const bySession = new Map<ObservedSession, Map<string, Compaction>>();
    let listenedAt: Excerpt | undefined;
    return {
      update({ kind, session, body, turn, replay }) {
        if ((kind !== "compaction_update" && kind !== "compaction_summary_chunk") || !session || replay) return;
        const known = bySession.get(session) ?? new Map<string, Compaction>();
        const id = clip(asString(body.compactionId));
        const before = known.get(id);
        const status = "status" in body ? (body.status ?? "in_progress") : (before?.status ?? "in_progress");
        if (before && status === before.status) return;
        // Within a turn, it may be a second try.
        if (before && isFinal(before.status) && status === "in_progress" && turn !== before.turn)
          report({
            subject: "reused-id",
            message: `The compaction ${show(id)} had ended, and began again in a later turn. A client shows the two as one.`,
            evidence: [before.at, here()],
          });
        else if (isFinal(status)) pass();
        if (known.size < LIMITS.trackedItems)
          bySession.set(session, known.set(id, { id, status, at: here(), turn: before?.turn ?? turn }));
      },
      observation({ event }) {
        if (event === "quiet") listenedAt = here();
      },
      end() {
        for (const { id, status, at, turn } of [...bySession.values()].flatMap((known) => [...known.values()])) {
          if (status !== "in_progress") continue;
          const endedAt = turn?.command === COMPACT_COMMAND && ranFreely(turn) ? turn.endedAt : undefined;
          // One that the user did not ask for may go on in the background.
          if (!endedAt || (listenedAt?.event ?? 0) < endedAt.event) notExercised("a compaction was still in progress");
          else
            report({
              subject: "unfinished",
              message: `The turn of /${COMPACT_COMMAND} ended, but its compaction ${show(id)} stayed "in_progress".`,
              evidence: [at, endedAt, listenedAt],
            });
        }
      },
    };
  },
});
