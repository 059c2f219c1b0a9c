import { hasHabit } from "../../client/profiles/profile.js";
import { wasRefused } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { modelBehaved } from "../../session/turn-facts.js";

export default defineRule({
  id: "client/prompt-behind-stop",
  severity: "warning",
  summary: "A prompt that follows a Stop before that is answered gets its own turn",
  harm: "The user presses Stop and sends the next prompt, and it fails.",
  rank: "broken",
  fix: "If the running turn has been cancelled, let the new prompt wait for it to end, and then run it with an abort signal of its own.",
  protocolVersion: 1,
  isFor: hasHabit("prompt-behind-stop"),
  unexercised: "no prompt was sent right behind a Stop",
  isIntermittent: true,
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      const { request, at, endedAt, stopReason, cancel, session } = turn;
      const stop = request.during?.session === session ? request.during.cancel : undefined;
      if (!stop || stop.at.event > at.event || cancel || turn.givingUpAt || !modelBehaved(turn)) return;
      const fault = (subject: string, what: string): void =>
        report({
          subject,
          message: `${turn.connection.client.title} does not wait for the answer to a Stop. A prompt right behind one ${what}.`,
          evidence: [stop.at, at, request.during?.endedAt, endedAt],
          failed: [turn],
        });
      if (stopReason === "cancelled") fault("cancelled", 'ended with "cancelled", though no cancel was sent for it');
      // A real model may fail at any time, but not before the stopped turn is over.
      else if (wasRefused(turn, conversation) && (turn.script || turn.startedAt === undefined))
        fault("refused", `${failureOf(turn)}`);
      else if (stopReason) pass();
    },
  }),
});
