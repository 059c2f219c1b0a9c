// The turns before a session's latest few, which are only looked for, so that a request costs no more than it holds.
import type { Violation } from "../../judge/engine/rule.js";
import { marksOf } from "../../session/outlines.js";
import type { ModelRequest } from "../../session/signals.js";
import { answerMarks, hadToShorten, modelBehaved, typedMarks } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { counted, show } from "../../support/text.js";

/** Once a session has grown by this much, a small context may be full enough to compact. */
const MANY_TOKENS = 3000;
/** A script may claim that the context is nearly full from the start. */
const FULL_TOKENS = 100_000;
const MANY_ROUNDS = 50;

export const wasWhole = (turn: Turn): boolean =>
  turn.stopReason === "end_turn" && modelBehaved(turn) && !turn.cancel && !turn.disturbedBy;

function isLarge({ modelCalls, effects, baseTokens = 0, request }: Turn): boolean {
  const most = Math.min(baseTokens + MANY_TOKENS, FULL_TOKENS);
  return (
    request.length / 4 > MANY_TOKENS ||
    modelCalls.length > MANY_ROUNDS ||
    modelCalls.some(({ reply }) => reply && reply.tokens.input + reply.tokens.output > most) ||
    effects.some(({ printed }) => printed)
  );
}

/** After such a turn, an agent may rightly have cleared or compacted its history. */
export const mayHaveShortened = (turn: Turn): boolean => hadToShorten(turn) || isLarge(turn);

const isDue = (old: Turn, { at }: Turn): boolean =>
  wasWhole(old) && old.modelCalls.length > 0 && typedMarks(old).length > 0 && (old.endedAt?.event ?? 0) < at.event;

interface Kept {
  /** Those that no request has lacked so far. */
  turns: Set<Turn>;
  latest?: Turn;
  isLarge?: boolean;
  isReported?: boolean;
}

export class OldTurns {
  private readonly bySession = new Map<string, Kept>();
  /** The marks in requests for what may be a summary. */
  private readonly summarised = new Set<string>();

  note({ call, messages }: ModelRequest): void {
    if (call.summaryMark) for (const mark of marksOf({ messages })) this.summarised.add(mark);
  }

  /** What a request has lost, apart from the turns that are `judged` more closely, to follow "the request to the model". */
  lossIn(turn: Turn, held: Set<string>, judged: Turn[]): (Violation & { message: string }) | undefined {
    const kept = this.keptBy(turn);
    const lacks = (marks: string[]): boolean => marks.length > 0 && !marks.some((mark) => held.has(mark));
    const lost = [...kept.turns].filter((old) => lacks(typedMarks(old)) || lacks(answerMarks(old)));
    for (const old of lost) kept.turns.delete(old);
    const [first] = lost;
    if (!first || kept.isReported || lost.some((old) => judged.includes(old))) return undefined;
    // The agent may have asked for a summary in a form that the scripted model's does not have.
    if (kept.isLarge && typedMarks(first).some((mark) => this.summarised.has(mark))) return undefined;
    kept.isReported = true;
    return {
      subject: "early-turn",
      // The agent may take its model's context for smaller than it is.
      severity: kept.isLarge ? "note" : "warning",
      message: `no longer holds ${counted(lost.length, "early turn")}, from ${show(first.prompt, 60)} on, nor a summary. The model had not said that its context was full.`,
      fix: "Keep all turns for as long as they fit into the model's context, and then put a summary in their place.",
      evidence: [first.at],
    };
  }

  private keptBy(turn: Turn): Kept {
    const kept = this.bySession.get(turn.session.id) ?? { turns: new Set<Turn>() };
    this.bySession.set(turn.session.id, kept);
    // Prompts may overlap.
    if (turn.at.event < (kept.latest?.at.event ?? 0)) return { turns: new Set() };
    const since: Turn[] = [];
    for (let other: Turn | undefined = turn; other && other !== kept.latest; ) {
      other = other.earlier;
      if (other) since.push(other);
    }
    for (const earlier of since.reverse()) {
      kept.isLarge ||= isLarge(earlier);
      if (hadToShorten(earlier)) kept.turns.clear();
      else if (isDue(earlier, turn)) kept.turns.add(earlier);
    }
    kept.latest = turn;
    kept.isLarge ||= isLarge(turn);
    if (hadToShorten(turn)) kept.turns.clear();
    return kept;
  }
}
