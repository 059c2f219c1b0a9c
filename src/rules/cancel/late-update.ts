import { trialsOf } from "../../conversation/cancel-race.js";
import { type CancelledTurn, withSubjects } from "../../conversation/stretches.js";
import type { Excerpt, Turn } from "../../conversation/types.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";
import { isOutput } from "../../protocol/v1/accessors.js";

export default defineRule({
  id: "cancel/late-update",
  severity: "error",
  summary: 'No content or tool update follows the "cancelled" response',
  fix: "Wait for the aborted work to wind down, or mute it, before you answer the prompt.",
  source: spec("prompt-turn#cancellation"),
  keyword: "MUST",
  covers: ["CANCEL-002"],
  unexercised: "the client did not wait for more after a turn that ended as cancelled",
  create({ report, pass, here, conversation }) {
    const late = new Map<Turn, CancelledTurn & { kind: string; at: Excerpt | undefined }>();
    return {
      update({ session, turn, kind, replay }) {
        const last = session?.lastTurn;
        if (turn || replay || !last?.cancel || last.stopReason !== "cancelled" || !isOutput(kind) || late.has(last))
          return;
        // What the agent says on a later change of a setting is about that.
        if (kind === "agent_message_chunk" && (session?.lastChange?.at.event ?? 0) > last.cancel.at.event) return;
        // The harness ends a command that outlives its cancel, and the agent's word on that is no second fault.
        if (kind === "tool_call_update" && last.effects.some(({ state }) => state === "survived")) return;
        late.set(last, { turn: last, cancel: last.cancel, kind, at: here() });
      },
      end() {
        const sound = trialsOf(conversation).filter(({ turn, outcome }) => outcome === "cancelled" && !late.has(turn));
        for (const [subject, { turn, cancel, kind, at }] of withSubjects(conversation, [...late.values()], sound))
          report({
            subject,
            message: `The update ${kind} came after the turn had ended as cancelled.`,
            evidence: [cancel.at, turn.endedAt, at],
            cause: [at],
          });
      },
      observation({ event }) {
        const last = conversation.turns.at(-1);
        if (event === "quiet" && last?.cancel && last.stopReason === "cancelled") pass();
      },
    };
  },
});
