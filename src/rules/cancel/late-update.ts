import { trialsOf } from "../../judge/diagnosis/cancel-race.js";
import { defineRule } from "../../judge/engine/rule.js";
import { isMessage, isOutput, isSpeech } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { worksUnprompted } from "../../session/turn-facts.js";
import type { Excerpt, Turn } from "../../session/types.js";
import { type CancelledTurn, reportTrials, type TrialFault, withSubjects } from "./subjects.js";

export default defineRule({
  id: "cancel/late-update",
  severity: "error",
  summary: "No content or tool update follows the end of a cancelled turn",
  harm: "Output goes on appearing after the turn is shown as stopped.",
  rank: "misleading",
  fix: "Wait for the aborted work to wind down, or mute it, before you answer the prompt.",
  inV2: {
    fix: "Wait for the aborted work to wind down, and give its tool calls their last status, before you send the idle. The same holds for a subagent.",
  },
  source: spec("prompt-turn#cancellation"),
  keyword: "MUST",
  covers: ["CANCEL-002"],
  unexercised: "the client did not wait for more after a turn that ended as cancelled",
  create({ report, pass, here, conversation }) {
    const late = new Map<Turn, CancelledTurn & { kind: string; at: Excerpt | undefined }>();
    let hasListened = false;
    return {
      update({ session, turn, kind, replay, isBackground }) {
        if (turn || isBackground) return;
        const { work, child } = session ?? {};
        if (child && work?.stopReason === "cancelled" && !replay && isOutput(kind))
          report({
            onlyIn: 2,
            subject: "subagent",
            message: `The update ${kind} came after a subagent's work had ended as cancelled.`,
            evidence: [work.at, here()],
          });
        const last = session && !worksUnprompted(session) ? session.lastTurn : undefined;
        if (replay || !last?.cancel || last.stopReason !== "cancelled" || !isOutput(kind) || late.has(last)) return;
        // What the agent says on a later change of a setting is about that.
        if (isMessage(kind) && (session?.lastChange?.at.event ?? 0) > last.cancel.at.event) return;
        // The harness ends a command that outlives its cancel, and the agent's word on that is no second fault.
        if (kind !== "tool_call" && !isSpeech(kind) && last.effects.some(({ state }) => state === "survived")) return;
        late.set(last, { turn: last, cancel: last.cancel, kind, at: here() });
      },
      end() {
        const sound = trialsOf(conversation).filter(({ turn, outcome }) => outcome === "cancelled" && !late.has(turn));
        const faults = withSubjects(conversation, [...late.values()], sound).map(([subject, trial]): TrialFault => {
          const { turn, cancel, kind, at } = trial;
          const message = `The update ${kind} came after the turn had ended as cancelled.`;
          return [{ subject, message, evidence: [cancel.at, turn.endedAt, at], cause: [at] }, trial];
        });
        reportTrials({ report, pass: (moment) => hasListened && pass(moment) }, faults, [...sound, ...late.values()]);
      },
      observation({ event }) {
        const last = conversation.turns.at(-1);
        if (event !== "quiet" || !last?.cancel || last.stopReason !== "cancelled") return;
        hasListened = true;
        pass();
      },
    };
  },
});
