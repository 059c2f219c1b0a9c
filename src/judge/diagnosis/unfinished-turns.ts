// Proofs that a turn could not have ended by itself when its cancel came, from what its model and its client saw.

import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import { isLockedOut, wasLetGoAtCancel } from "../../session/turn-facts.js";
import type { Cancel, Conversation, ModelCall, Turn } from "../../session/types.js";
import { showTime } from "../../support/text.js";

/** Longer turns are loops. */
const MOST_ROUNDS_COMPARED = 50;

const HELD = {
  permission: "A permission request was open, so the turn could not have ended by itself.",
  form: "A form was open, so the turn could not have ended by itself.",
  model: "The model's reply was held open, so the turn could not have ended by itself.",
  command: "A command was still running, so the turn could not have ended by itself.",
};
const UNASKED = "It never asked its model, so it had no finished answer to report.";
const GOES_ON = "From the same point, another turn went on to ask the model again, so this one had not finished.";

export const cameWellAfter = ({ at }: ModelCall, cancel: Cancel): boolean =>
  awakeBetween(cancel.at, at) >= PATIENCE.readingCancel;

/** What a turn's model did in these requests. */
const courseOf = ({ mode }: Turn, calls: ModelCall[]): string =>
  JSON.stringify([mode, calls.map(({ serves, reply }) => [serves, reply?.calls.map(({ name }) => name)])]);

export class UnfinishedTurns {
  private continued: Set<string> | undefined;

  constructor(private readonly conversation: Conversation) {}

  proofFor(turn: Turn, cancel: Cancel): string | undefined {
    if (cancel.heldBy) return HELD[cancel.heldBy];
    if (this.conversation.proven !== "model") return undefined;
    const calls = turn.modelCalls.filter(({ at }) => at.event < (turn.endedAt?.event ?? 0));
    // Text that it had shown may be the answer to a request that we took for a side call.
    const mayHaveAnswered = isLockedOut(turn) || (cancel.textLength > 0 && !turn.error);
    if (calls.length === 0) return turn.script?.holds && !mayHaveAnswered ? UNASKED : undefined;
    const wasHeld = calls
      .filter((call) => !wasLetGoAtCancel(call, turn))
      .some(({ heldAt, endedAt, hungUp }) => heldAt && (hungUp || !endedAt || endedAt.event > cancel.at.event));
    const late = calls.findLast((call) => cameWellAfter(call, cancel) || (wasHeld && call.at.event > cancel.at.event));
    if (late)
      return `It asked its model${late === calls[0] ? "" : " again"} ${showTime(awakeBetween(cancel.at, late.at))} after the cancel, so it had not finished.`;
    if (wasHeld) return HELD.model;
    return this.wouldHaveGoneOn(turn, cancel, calls) ? GOES_ON : undefined;
  }

  /** Some agents end a turn after a round of tools, so only one that has been seen to go on is held to that. */
  private wouldHaveGoneOn(turn: Turn, cancel: Cancel, calls: ModelCall[]): boolean {
    const wasRefused = turn.permissions.some(
      ({ answer, answeredAt }) => answer !== "allowed" && answeredAt && answeredAt.event < cancel.at.event,
    );
    // An agent may stop after a tool that was refused or that failed, and may run out of retries at any time.
    if (wasRefused || turn.effects.some(({ exitCode }) => exitCode)) return false;
    if (turn.error && calls.some(({ serves }) => serves !== "tools")) return false;
    this.continued ??= new Set(
      this.conversation.turns.flatMap((other) =>
        other.modelCalls
          .slice(1, MOST_ROUNDS_COMPARED)
          .map((_, index) => courseOf(other, other.modelCalls.slice(0, index + 1))),
      ),
    );
    return this.continued.has(courseOf(turn, calls));
  }
}
