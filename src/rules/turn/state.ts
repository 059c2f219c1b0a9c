import { defineRule } from "../../judge/engine/rule.js";
import { isFinal, isSpeech } from "../../protocol/accessors.js";
import { specV2 } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import { isBeingChanged, ranFreely } from "../../session/turn-facts.js";
import { showTime } from "../../support/text.js";

export default defineRule({
  id: "turn/state",
  severity: "error",
  protocolVersion: 2,
  summary: "Work is reported as running, and as requires_action while it waits for the user",
  harm: "The user cannot tell whether the agent is at work, or waiting for them.",
  rank: "misleading",
  fix: 'Send a state_update of "running" before the turn\'s first output, and again when a permission request has been answered.',
  source: specV2("prompt-lifecycle"),
  keyword: "MUST",
  unexercised: "no message or thought of a turn could be set against its session's state",
  create: ({ report, pass, here }) => ({
    update({ session, turn, kind, replay }) {
      if (!session || !turn || replay || !isSpeech(kind)) return;
      const { work } = session;
      if (work?.state === "running") return pass();
      if (isBeingChanged(session)) return;
      const answeredAt = turn.permissions.every(({ answer }) => answer)
        ? turn.permissions.at(-1)?.answeredAt
        : undefined;
      if (!work || work.state === "idle")
        report({
          subject: "no-running",
          message: `An ${kind} came while the session was idle.`,
          evidence: [turn.at, work?.at, here()],
          cause: [turn.at],
        });
      else if (work.state === "requires_action" && answeredAt && answeredAt.event > work.at.event && !turn.cancel)
        report({
          subject: "not-resumed",
          message: `The user had answered, and an ${kind} came while the state was still "requires_action".`,
          evidence: [work.at, answeredAt, here()],
          cause: [turn.at],
        });
    },
    answer({ method, turn }) {
      const permission = turn?.permissions.at(-1);
      if (method !== "session/request_permission" || !turn || !permission?.answeredAt || permission.session?.child)
        return;
      // While other work can go on, the state stays as it is.
      const isBlocked =
        turn.toolCalls.filter(({ status }) => !isFinal(status)).length === 1 &&
        !turn.toolCalls.some(({ listedAt }) => listedAt);
      const waitedMs = awakeBetween(permission.at, permission.answeredAt);
      if (
        turn.session.work?.state !== "running" ||
        !isBlocked ||
        waitedMs < PATIENCE.requiresAction ||
        !ranFreely(turn) ||
        turn.ending
      )
        return;
      report({
        subject: "no-requires-action",
        severity: "warning",
        keyword: "SHOULD",
        message: `The turn waited ${showTime(waitedMs)} for a permission, while its state said "running".`,
        fix: 'Send a state_update of "requires_action" when you ask, and of "running" when you have the answer.',
        evidence: [turn.session.work.at, permission.at, permission.answeredAt],
      });
    },
  }),
});
