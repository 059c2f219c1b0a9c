import { Stretches } from "../../conversation/stretches.js";
import type { Turn } from "../../conversation/types.js";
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
  unexercised: "nobody listened after a turn that ended as cancelled",
  create({ report, pass, here, conversation }) {
    const reported = new Set<Turn>();
    const stretches = new Stretches(conversation);
    return {
      update({ session, turn, kind, replay }) {
        const last = session?.lastTurn;
        if (turn || replay || !last?.cancel || last.stopReason !== "cancelled" || !isOutput(kind) || reported.has(last))
          return;
        // What the agent says on a later change of a setting is about that.
        if (kind === "agent_message_chunk" && (session?.lastChange?.at.event ?? 0) > last.cancel.at.event) return;
        // The harness ends a command that outlives its cancel, and the agent's word on that is no second fault.
        if (kind === "tool_call_update" && last.effects.some(({ state }) => state === "survived")) return;
        reported.add(last);
        report({
          subject: stretches.subjectFor(last.cancel.moment),
          message: `The update ${kind} came after the turn had ended as cancelled.`,
          evidence: [last.cancel.at, last.endedAt, here()],
        });
      },
      observation({ event }) {
        const last = conversation.turns.at(-1);
        if (event === "quiet" && last?.cancel && last.stopReason === "cancelled") pass();
      },
    };
  },
});
