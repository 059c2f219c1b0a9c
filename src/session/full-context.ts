// What an agent did once its model had no room for a request.
import { CONTEXT_OVERFLOW } from "../trace/events.js";
import type { RequestOutline } from "../trace/outline.js";
import { marksOf, sizeOf } from "./outlines.js";
import { typedMarks } from "./turn-facts.js";
import type { Conversation, FullContext, ModelCall, Turn } from "./types.js";

const hasInstructions = ({ messages }: RequestOutline): boolean => messages.some(({ role }) => role === "system");

/** Follows each turn in which a request did not fit, and the turn after it if it failed. */
export class FullContextFold {
  /** By the mark of a summary: the running turn, if its prompt was in what was summarised. */
  private readonly summaries = new Map<string, Turn | undefined>();
  private readonly refused = new WeakMap<FullContext, { least: Map<boolean, number>; hadInstructions?: boolean }>();

  /** `own` is the turn that the request belongs to. A side call counts for the `latest`, while that runs. */
  push(call: ModelCall, outline: RequestOutline | undefined, own: Turn | undefined, latest: Turn | undefined): void {
    const turn = own ?? (latest?.ending ? undefined : latest);
    if (call.serves === CONTEXT_OVERFLOW) {
      if (turn) this.noteRefusal(turn, call, outline, own !== undefined);
    } else if (!own) {
      if (outline) this.noteSideCall(call, outline, turn);
    } else if (call.truncated) own.fullContext ??= { at: call.at, refusals: [], futile: 0, byProvider: true };
    else if (outline && (own.fullContext || endedFull(own.earlier))) this.noteFitting(own, call, outline);
  }

  private noteRefusal(turn: Turn, call: ModelCall, outline: RequestOutline | undefined, isOwn: boolean): void {
    turn.fullContext ??= { at: call.at, refusals: [], futile: 0 };
    const full = turn.fullContext;
    const seen = this.refused.get(full) ?? { least: new Map<boolean, number>() };
    this.refused.set(full, seen);
    full.refusals.push(call);
    // What fitted before, such as a request ahead of a round of tools, has not got the turn past this.
    if (isOwn) turn.shortened = undefined;
    if (!outline) return;
    if (sizeOf(outline) >= (seen.least.get(isOwn) ?? Number.POSITIVE_INFINITY)) full.futile++;
    else seen.least.set(isOwn, sizeOf(outline));
    if (isOwn) seen.hadInstructions ??= hasInstructions(outline);
  }

  private holdsTask(turn: Turn, held: Set<string>): boolean {
    return (
      typedMarks(turn).every((mark) => held.has(mark)) || [...held].some((mark) => this.summaries.get(mark) === turn)
    );
  }

  private noteSideCall(call: ModelCall, outline: RequestOutline, turn: Turn | undefined): void {
    const holdsTask = turn !== undefined && this.holdsTask(turn, marksOf(outline));
    if (call.summaryMark) this.summaries.set(call.summaryMark, holdsTask ? turn : undefined);
    if (turn?.fullContext && !holdsTask && call.toolsOffered) turn.fullContext.askedWithoutTask = call;
  }

  private noteFitting(turn: Turn, call: ModelCall, outline: RequestOutline): void {
    if (turn.shortened) return;
    const held = marksOf(outline);
    const full = turn.fullContext ?? turn.earlier?.fullContext;
    turn.shortened = {
      call,
      bySummary: call.abridges === true || [...held].some((mark) => this.summaries.has(mark)),
      holdsTask: this.holdsTask(turn, held),
      keepsTurns: turn.earlier !== undefined && firstMarksOf(turn).every((mark) => held.has(mark)),
      lostInstructions:
        full !== undefined && this.refused.get(full)?.hadInstructions === true && !hasInstructions(outline),
    };
  }
}

function firstMarksOf(turn: Turn): string[] {
  let first = turn;
  while (first.earlier) first = first.earlier;
  return typedMarks(first);
}

/** Whether a turn met a full context, and got no request of its own past that. */
export const endedFull = (turn: Turn | undefined): boolean =>
  turn?.fullContext !== undefined && !turn.fullContext.byProvider && !turn.shortened;

/** More than any provider's client sends by itself. */
const MANY_RETRIES = 12;
/** Enough to tell asking again from being slow, in a turn that had to be stopped. */
const SOME_RETRIES = 5;

export function loopsAtFullContext(turn: Turn): boolean {
  const futile = endedFull(turn) ? (turn.fullContext?.futile ?? 0) : 0;
  return futile >= (turn.givingUpAt || turn.stopReason === "max_turn_requests" ? SOME_RETRIES : MANY_RETRIES);
}

function outcomeOf(turn: Turn): string | undefined {
  const { shortened, fullContext, givingUpAt, cancel, error, stopReason } = turn;
  if (fullContext?.byProvider) return "leaves it to the provider";
  if (shortened?.bySummary) return "summarises and goes on";
  if (shortened) return shortened.keepsTurns ? "cuts long texts and goes on" : "drops old turns and goes on";
  if (loopsAtFullContext(turn)) return "asks again and again";
  if (givingUpAt || cancel) return undefined;
  return error ? "fails with an error" : stopReason && `ends with ${stopReason}`;
}

/** What happened at a trace's first full context, in words that are the same in every run. Nothing if it was not seen. */
export function atFullContext({ turns }: Conversation): { words: string; turn: Turn } | undefined {
  const turn = turns.find(({ fullContext }) => fullContext);
  const words = turn && outcomeOf(turn);
  if (!turn || !words) return undefined;
  const next = endedFull(turn) ? turns.find(({ earlier }) => earlier === turn) : undefined;
  const then = next && outcomeOf(next);
  // A prompt that was refused may just have been taken out of the history.
  const later = next?.shortened?.keepsTurns && !next.shortened.bySummary ? "goes on" : then;
  return { words: later && later !== words ? `${words}; at the next prompt, ${later}` : words, turn };
}
