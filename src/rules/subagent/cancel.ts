import { damageTo } from "../../judge/diagnosis/turn-damage.js";
import type { Violation } from "../../judge/engine/rule.js";
import { defineRule } from "../../judge/engine/rule.js";
import { isActive } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { itemKey } from "../../protocol/v2/items.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import type { AgentProcess, Conversation, Excerpt, ObservedSession, Turn, WorkState } from "../../session/types.js";
import { LIMITS } from "../../support/limits.js";
import { show, showTime } from "../../support/text.js";
import { BROKEN_TURN } from "../explanations.js";

interface Stop {
  child: ObservedSession;
  turn: Turn | undefined;
  connection: AgentProcess;
  /** The cancel named the child, and not its parent. */
  isOwn: boolean;
  /** Its model's reply was held open, so it could not end by itself. */
  isHeld: boolean;
  at: Excerpt;
  end?: WorkState;
}

function faultOf(
  { turn, isOwn, isHeld, at, end }: Stop,
  heardAt: Excerpt | undefined,
  conversation: Conversation,
): Violation | undefined {
  const [subject, start] = isOwn
    ? ["child", "A subagent was cancelled"]
    : ["parent", "A turn was cancelled while it waited for a subagent"];
  const waitedMs = awakeBetween(at, end?.at ?? heardAt ?? at);
  if (!end && waitedMs >= PATIENCE.childCancel)
    return {
      subject,
      message: `${start}, but ${showTime(waitedMs)} later the subagent was still at work.`,
      evidence: [at, heardAt],
    };
  if (end && end.stopReason !== "cancelled" && isHeld)
    return {
      subject,
      message: `${start}, but the subagent ended with ${end.stopReason ? show(end.stopReason) : "no stop reason"}. Expected "cancelled".`,
      evidence: [at, end.at],
    };
  const damage = isOwn && turn && damageTo(turn, conversation);
  return damage
    ? {
        subject: "parent-stopped",
        message: `${start}, and its parent's turn ${damage}.`,
        evidence: [at, turn.endedAt],
        failed: [turn],
      }
    : undefined;
}

export default defineRule({
  id: "subagent/cancel",
  severity: "error",
  summary:
    "A cancel of a subagent stops it and not its parent; a cancel of the parent stops the subagents that it waits for",
  harm: "A subagent works on after Stop, or its Stop ends the whole turn.",
  rank: "unsafe",
  fix: 'Give each child an abort signal of its own, which the parent\'s also trips. Confirm with "idle" and "cancelled", and give the parent\'s model a result.',
  source: spec("subagents"),
  explains: BROKEN_TURN,
  keyword: "MUST",
  unexercised: "no cancel of a subagent at work, or of a parent that waits for one, could be judged",
  create({ report, pass, here, conversation }) {
    const stops: Stop[] = [];
    const heard = new Map<AgentProcess, Excerpt>();
    return {
      cancel(session) {
        const { connection } = conversation;
        const turn = (session.child?.root ?? session).openTurns[0];
        const isHeld = turn?.childCalls.some(({ heldAt, endedAt }) => heldAt && !endedAt) === true;
        for (const child of connection.sessions.values()) {
          const isOwn = child === session && child.child?.canCancel === true;
          // Only `background` shows which children a parent waits for.
          const isAwaited =
            child.child?.parent === session &&
            session.work?.background?.includes(itemKey("subagent", child.id)) === false;
          if ((isOwn || isAwaited) && isActive(child.work?.state) && stops.length < LIMITS.trackedItems)
            stops.push({ child, turn, connection, isOwn, isHeld, at: here() });
        }
      },
      state({ session, work, isMirror }) {
        for (const stop of work.state === "idle" && !isMirror ? stops : [])
          if (stop.child === session) stop.end ??= work;
      },
      observation: ({ event }) =>
        (event === "quiet" || event === "model-end") && heard.set(conversation.connection, here()),
      end() {
        for (const stop of stops) {
          const fault = faultOf(stop, heard.get(stop.connection), conversation);
          if (fault) report(fault);
          else if (stop.end?.stopReason === "cancelled") pass();
        }
      },
    };
  },
});
