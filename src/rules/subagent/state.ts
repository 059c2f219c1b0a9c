import { defineRule } from "../../judge/engine/rule.js";
import { isActive, isFinal, isSpeech } from "../../protocol/accessors.js";
import { STOP_REASONS } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import type { AgentProcess, ObservedSession } from "../../session/types.js";
import { show, showTime } from "../../support/text.js";
import { NEWER_MAY_DEFINE, unlessNewer } from "../schema/newer-release.js";

const STATES = ["running", "requires_action", "idle", "unknown"];

function reservedAmong(state: string, stopReason = "error"): string | undefined {
  const isReserved = (value: string, defined: readonly string[]): boolean =>
    !value.startsWith("_") && !defined.includes(value);
  if (isReserved(state, STATES)) return state;
  return isReserved(stopReason, [...STOP_REASONS, "error"]) ? stopReason : undefined;
}

export default defineRule({
  id: "subagent/state",
  severity: "error",
  summary: "A subagent's work is reported as running and then as idle, and its requests carry its id",
  harm: "The user cannot tell whether a subagent is at work, or which one is asking.",
  rank: "misleading",
  fix: 'Report "running" before the child\'s first output, and "idle" with a stop reason after its last. Send its requests with its own sessionId.',
  source: spec("subagents"),
  explains: ["tool/announced"],
  keyword: "MUST",
  unexercised: "no subagent was seen to come to its end",
  create({ report, pass, here, conversation }) {
    const childrenOf = ({ sessions }: AgentProcess): ObservedSession[] =>
      [...sessions.values()].filter(({ child }) => child);
    return {
      update({ session, kind, replay }) {
        if (!session?.child || replay || !isSpeech(kind)) return;
        const { work } = session;
        if (!work || (work.state === "idle" && work.stopReason !== "cancelled"))
          report({
            subject: "no-running",
            message: `A subagent sent an ${kind} while it was not reported as running.`,
            evidence: [work?.at ?? session.child.at, here()],
          });
      },
      state({ session, work: { state, stopReason }, before, isMirror, replay }) {
        if (!session.child || isMirror) return;
        // In v2, these values are those of any session.
        const reserved = reservedAmong(state, stopReason);
        if (reserved)
          report({
            onlyIn: 1,
            subject: "value",
            message: `A subagent's state has the value ${show(reserved)}, which the schema does not define. ${NEWER_MAY_DEFINE}`,
            fix: unlessNewer("Use a value that is defined, or start your own with _."),
          });
        if (replay || state !== "idle" || !isActive(before?.state)) return;
        if (stopReason) pass();
        else
          report({
            subject: "no-reason",
            severity: "warning",
            keyword: "SHOULD",
            message: "A subagent's work ended with no stop reason.",
          });
      },
      agentRequest({ permission }) {
        const { session, toolCallId = "" } = permission ?? {};
        if (!session || session.toolCalls.get(toolCallId)?.at.event !== permission?.at.event) return;
        const call = childrenOf(conversation.connection)
          .find((other) => other !== session && other.toolCalls.has(toolCallId))
          ?.toolCalls.get(toolCallId);
        if (call && !isFinal(call.status))
          report({
            subject: "request-id",
            message: "A permission request for a subagent's tool call names another session.",
            evidence: [call.at, here()],
          });
      },
      turn(turn) {
        const { childCalls, connection } = turn;
        const [only, second] = childrenOf(connection).filter(({ child }) => child?.turn === turn);
        const last = childCalls.at(-1);
        const leftAt = connection.stdinClosedAt;
        if (
          !only ||
          second ||
          !isActive(only.work?.state) ||
          only.closed ||
          last?.serves !== "text" ||
          !last.endedAt ||
          last.hungUp ||
          !leftAt
        )
          return;
        const waitedMs = awakeBetween(last.endedAt, leftAt);
        if (waitedMs >= PATIENCE.childIdle && !turn.cancel && !only.stoppedAt)
          report({
            subject: "no-idle",
            message: `${showTime(waitedMs)} after its model had finished, a subagent was still reported as at work.`,
            evidence: [only.work?.at, last.endedAt, leftAt],
          });
      },
    };
  },
});
