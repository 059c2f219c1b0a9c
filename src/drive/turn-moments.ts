import { isFinal, isMessage, isSpeech } from "../protocol/accessors.js";
import type { ToolEvent } from "../session/signals.js";
import type { ToolCall } from "../session/types.js";
import { Latch } from "../support/wait.js";
import { type Moment, type MomentName, momentOf, parseMoment } from "./moments.js";

/** Something that happened in a turn, and how long after its prompt. */
export interface Boundary {
  moment: Moment;
  atMs: number;
}

interface Counter {
  count: number;
  awaited: { nth: number; latch: Latch }[];
}

function advance(counter: Counter): void {
  counter.count++;
  for (const { nth, latch } of counter.awaited) if (nth === counter.count) latch.open();
}

const BOUNDARIES_KEPT = 500;
/** The first two have names of their own. In v2 the others come around every other moment. */
const UNLISTED = new Set(["tool_call", "tool_call_update", "state_update", "terminal_update"]);

/** Counts what happens in one turn, so that the nth of anything can be awaited. */
export class TurnMoments {
  /** The first few hundred, each under its closest name. */
  readonly boundaries: Boundary[] = [];
  private readonly counters = new Map<MomentName, Counter>();
  /** Every chunk is counted under these, so they are not looked up each time. */
  private readonly ofChunks = (["update", "output", "chunk"] as const).map((name) => this.counterOf(name));
  private readonly statuses = new Map<ToolCall, "tool-start" | "tool-end" | undefined>();
  private readonly startedAt = performance.now();

  has(moment: Moment): boolean {
    const { name, nth } = parseMoment(moment);
    return this.counterOf(name).count >= nth;
  }

  latchFor(moment: Moment): Latch {
    const latch = new Latch();
    const { name, nth } = parseMoment(moment);
    if (this.has(moment)) latch.open();
    else this.counterOf(name).awaited.push({ nth, latch });
    return latch;
  }

  note(name: MomentName): void {
    this.count(name);
    this.list(name);
  }

  /** For a name that is wider or narrower than the one under which the same thing is listed. */
  count(name: MomentName): void {
    advance(this.counterOf(name));
  }

  noteUpdate(kind: string): void {
    if (isSpeech(kind)) {
      for (const counter of this.ofChunks) advance(counter);
      this.note(isMessage(kind) ? "text" : "thought");
      return;
    }
    this.count("update");
    if (!UNLISTED.has(kind)) this.list("update");
  }

  noteToolCall({ call, body, via, turn }: ToolEvent): void {
    if (via === "permission" || !UNLISTED.has(String(body.sessionUpdate))) return;
    const before = this.statuses.get(call);
    const isOver = isFinal(call.status);
    const now = isOver ? "tool-end" : (before ?? (call.status === "in_progress" ? "tool-start" : undefined));
    const change = now === before ? undefined : now;
    // In v2 a permission request may have named it first.
    const isNew = via === "tool_call" || (!this.statuses.has(call) && turn?.toolCalls.includes(call) && call.announced);
    this.statuses.set(call, now);
    this.count("output");
    if (isNew) this.note("tool");
    else if (!change) this.list("update");
    if (change && isNew && !isOver) this.count(change);
    else if (change) this.note(change);
  }

  private counterOf(name: MomentName): Counter {
    let counter = this.counters.get(name);
    if (!counter) {
      counter = { count: 0, awaited: [] };
      this.counters.set(name, counter);
    }
    return counter;
  }

  private list(name: MomentName): void {
    if (this.boundaries.length >= BOUNDARIES_KEPT) return;
    this.boundaries.push({
      moment: momentOf(name, this.counterOf(name).count),
      atMs: performance.now() - this.startedAt,
    });
  }
}
