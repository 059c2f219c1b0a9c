import { LIMITS } from "../support/limits.js";
import type { Observation } from "../trace/events.js";
import { marksIn } from "../trace/marks.js";
import type { PartOutline, RequestOutline } from "../trace/outline.js";
import { OutlineUnpacker } from "../trace/outline-chains.js";
import type { FoldState } from "./fold-state.js";
import { FullContextFold } from "./full-context.js";
import { PrefixFold } from "./prefixes.js";
import type { ModelCall, Owner, Turn } from "./types.js";

/** After these an agent may rightly stop asking its model. */
const LOCK_OUTS = ["http-401", "http-402", "http-403", "http-429"];

const FOLLOW_UP_PARTS_KEPT = 50;
const SUMMARIES_KEPT = 5;

type ModelEvent = Extract<Observation, { event: "model-request" | "model-hold" | "model-end" }>;

/** Gives the scripted model's requests to their turns, and makes their outlines whole again. */
export class ModelCallFold {
  readonly turnsByScript = new Map<number | undefined, Turn>();
  /** For each script of a child, the script that delegates to it. */
  readonly parents = new Map<number | undefined, number>();
  private readonly open = new Map<number, Owner>();
  /** Each running turn's latest reply, if that has calls. */
  private readonly calling = new Map<Turn, ModelCall>();
  /** For such a reply: its results as a side call held them, and the mark of that call's answer. */
  private readonly summarised = new WeakMap<ModelCall, { mark: string; parts: PartOutline[] }[]>();
  private readonly outlines = new OutlineUnpacker();
  private readonly fullContexts = new FullContextFold();
  private readonly prefixes = new PrefixFold();

  constructor(private readonly state: FoldState) {}

  push(event: ModelEvent, running: Iterable<Turn>): void {
    const { state } = this;
    const at = state.here();
    if (event.event === "model-request") {
      const { outline: stored, ...facts } = event;
      const call = { ...facts, at };
      const turn = this.turnsByScript.get(event.script);
      const outline = stored && this.outlines.unpack(event.request, stored);
      const root = turn ?? this.turnsByScript.get(this.parents.get(event.script));
      if (root) Object.assign(state.owner, { session: root.session.id, turn: root, isDelegated: !turn });
      state.owner.modelCall = call;
      if (this.open.size < LIMITS.trackedItems) this.open.set(event.request, state.owner);
      if (root) state.track();
      if (turn) this.addTo(turn, call, outline);
      else if (root) root.childCalls.push(call);
      else if (event.script === undefined) this.noteSideCall(call, outline, running);
      if (turn || event.script === undefined)
        this.fullContexts.push(call, outline, turn, state.conversation.turns.at(-1));
      if (outline) this.prefixes.push(call, outline, turn);
      if (outline) state.signal("modelRequest", { ...outline, call, turn });
      return;
    }
    state.owner = this.open.get(event.request) ?? {};
    const { modelCall: call, turn } = state.owner;
    if (!call) return;
    if (event.event === "model-hold") Object.assign(call, { heldAt: at, tokensBeforeHold: event.tokens });
    else {
      Object.assign(call, { endedAt: at, hungUp: event.hungUp, textLengthAtEnd: turn?.text.length });
      this.open.delete(event.request);
    }
  }

  private noteSideCall(side: ModelCall, outline: RequestOutline | undefined, running: Iterable<Turn>): void {
    const { reviews, at } = side;
    for (const turn of running) turn.lastSideCall = side;
    const mark = marksIn(side.text).find((own) => !outline || !holds(outline, own));
    side.summaryMark = mark;
    for (const [turn, call] of this.calling) {
      if (turn.endedAt) {
        this.calling.delete(turn);
        continue;
      }
      // Older traces do not say which calls a side call holds.
      const held = call.reply?.calls.filter(({ id }) => reviews?.includes(id) ?? true) ?? [];
      const parts = outline && held.length > 0 ? broughtBack(outline) : [];
      // What is said of a call that is over cannot have kept it from running.
      const open = wasShownToEnd(turn, call) ? [] : held.filter(({ id }) => !parts.some((part) => part.id === id));
      for (const { id } of open) call.reviewedAt = { ...call.reviewedAt, [id]: at };
      if (mark && parts.some(isResult))
        this.summarised.set(call, [...(this.summarised.get(call) ?? []), { mark, parts }].slice(-SUMMARIES_KEPT));
    }
  }

  /** Where a summary stands in the place of a round's results, they reached the model in the request for it. */
  private resultsOf(call: ModelCall, next: RequestOutline): PartOutline[] {
    const parts = broughtBack(next);
    const summary = parts.some(isResult)
      ? undefined
      : this.summarised.get(call)?.findLast(({ mark }) => holds(next, mark));
    return summary?.parts ?? parts;
  }

  private addTo(turn: Turn, call: ModelCall, outline: RequestOutline | undefined): void {
    const before = turn.modelCalls.at(-1);
    if (before?.calls && outline) before.followUp = { at: call.at, parts: this.resultsOf(before, outline) };
    turn.modelCalls.push(call);
    turn.baseTokens ??= turn.earlier?.baseTokens ?? call.reply?.tokens?.input;
    if (call.calls) this.calling.set(turn, call);
    else this.calling.delete(turn);
    this.state.prove("model", "trace");
    if (LOCK_OUTS.includes(call.serves)) turn.connection.lockedOutAt ??= call.at;
  }
}

/** Whether the client has seen each call of this reply end. An agent may show its review of a call as another call. */
function wasShownToEnd({ toolCalls }: Turn, { at, calls = [] }: ModelCall): boolean {
  const shown = toolCalls
    .slice(-FOLLOW_UP_PARTS_KEPT)
    .filter((call) => call.at.event > at.event && call.kind !== "think");
  return shown.length >= calls.length && shown.every(({ endedAt }) => endedAt);
}

const isResult = ({ kind }: PartOutline): boolean => kind === "result";

const holds = ({ messages }: RequestOutline, mark: string): boolean =>
  messages.some(({ parts }) => parts.some(({ marks }) => marks?.includes(mark)));

/** An agent may also store a batch as one call and its result after another, so every result of the turn counts. */
function broughtBack({ messages, promptAt = 0 }: RequestOutline): PartOutline[] {
  return messages
    .slice(promptAt + 1)
    .slice(-FOLLOW_UP_PARTS_KEPT)
    .flatMap(({ role, parts }) => parts.filter(({ kind }) => kind === "result" || role !== "assistant"))
    .slice(-FOLLOW_UP_PARTS_KEPT);
}
