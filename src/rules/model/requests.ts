// What the rules on a model request's content share.

import type { RuleContext, Violation } from "../../judge/engine/rule.js";
import { circumstanceBefore } from "../../session/circumstances.js";
import { marksOf } from "../../session/outlines.js";
import type { Listeners, ModelRequest } from "../../session/signals.js";
import type { ModelCall, Turn } from "../../session/types.js";
import type { MessageOutline, PartOutline } from "../../trace/outline.js";
import { situationOf } from "../situations.js";

export const partsOf = (messages: MessageOutline[]): PartOutline[] => messages.flatMap(({ parts }) => parts);

export const marksHeld = (messages: MessageOutline[]): Set<string> => marksOf({ messages });

/**
 * Whether a mark is in two texts of one role and length, which is one text twice rather than a quotation of it.
 * An agent may restate its task after each round of tools.
 */
export function isRepeated(messages: MessageOutline[], mark: string): boolean {
  const parts = messages.flatMap(({ role, parts }) => parts.map((part) => ({ ...part, role })));
  const copies = parts.flatMap(({ role, kind, marks, length }, index) => {
    const isReminder = role !== "assistant" && parts[index - 1]?.kind === "result";
    return kind === "text" && marks?.includes(mark) && !isReminder ? `${role} ${length}` : [];
  });
  return new Set(copies).size < copies.length;
}

/** Knows the summaries that the model has written for the agent, by their marks. */
export class Summaries {
  private readonly marks = new Set<string>();

  note({ call }: ModelRequest): void {
    if (call.summaryMark) this.marks.add(call.summaryMark);
  }

  /** Whether a request holds one of those, or one that the agent wrote by itself. */
  areIn({ call, messages }: ModelRequest): boolean {
    return call.abridges === true || [...marksHeld(messages)].some((mark) => this.marks.has(mark));
  }
}

/** What the agent added for this turn: all that follows the last reply before the prompt. */
export function ownMessages({ messages, promptAt = 0 }: ModelRequest): MessageOutline[] {
  const lastReply = messages.slice(0, promptAt).findLastIndex(({ role }) => role === "assistant");
  return messages.slice(lastReply + 1).filter(({ role }) => role !== "system");
}

/** Starts a sentence about a request with when it was made. */
export function theRequest(turn: Turn, call: ModelCall): string {
  const circumstance = circumstanceBefore(turn, call.at);
  if (circumstance) return `After ${circumstance.phrase}, the request to the model`;
  return turn.modelCalls.some(({ calls, at }) => calls && at.event < call.at.event)
    ? "After a round of tools, the request to the model"
    : "The request to the model";
}

/**
 * Judges each request of a turn: `judge` gives its faults, or nothing if there was nothing to look for.
 * The outcome waits for the end of the trace, when it is known which requests were side calls after all.
 */
export function judgingTurnRequests(
  { report, pass }: RuleContext,
  judge: (request: ModelRequest, turn: Turn) => Violation[] | undefined,
): Listeners {
  const outcomes = new Map<ModelCall, Violation[]>();
  return {
    modelRequest(request) {
      const faults = request.turn && judge(request, request.turn);
      if (faults) outcomes.set(request.call, faults);
    },
    turn(turn) {
      for (const call of turn.modelCalls) {
        const faults = outcomes.get(call);
        if (!faults) continue;
        const situation = situationOf(turn, call.at);
        if (faults.length === 0) pass(situation);
        for (const { evidence = [], ...fault } of faults)
          report({
            ...fault,
            situation,
            evidence: [...evidence, circumstanceBefore(turn, call.at)?.at, turn.at, call.at],
          });
      }
    },
  };
}
