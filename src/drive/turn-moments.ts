import { isFinal, isMessage, isSpeech } from "../protocol/accessors.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import type { JsonObject } from "../support/json.js";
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
const CALLS_KEPT = 1000;
const COMPANIONS = new Set<unknown>(["state_update", "terminal_update"]);

/** Counts what happens in one turn, so that the nth of anything can be awaited. */
export class TurnMoments {
  /** The first few hundred, each under its closest name. */
  readonly boundaries: Boundary[] = [];
  private readonly counters = new Map<MomentName, Counter>();
  /** Every chunk is counted under these, so they are not looked up each time. */
  private readonly ofChunks = (["update", "output", "chunk"] as const).map((name) => this.counterOf(name));
  private readonly statuses = new Map<unknown, "tool-start" | "tool-end">();
  private readonly calls = new Set<unknown>();
  private readonly startedAt = performance.now();

  constructor(private readonly version: ProtocolVersion) {}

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

  noteUpdate(update: JsonObject): void {
    const kind = update.sessionUpdate;
    if (isSpeech(kind)) {
      for (const counter of this.ofChunks) advance(counter);
      this.note(isMessage(kind) ? "text" : "thought");
      return;
    }
    this.count("update");
    if (kind === "tool_call" || kind === "tool_call_update") this.noteToolCall(update);
    // In v2 these come around every other moment, and are no points of their own.
    else if (!COMPANIONS.has(kind)) this.list("update");
  }

  private noteToolCall({ sessionUpdate, toolCallId, status }: JsonObject): void {
    const before = this.statuses.get(toolCallId);
    const isOver = isFinal(status);
    const now = isOver ? "tool-end" : (before ?? (status === "in_progress" ? "tool-start" : undefined));
    const change = now === before ? undefined : now;
    if (change && this.statuses.size < CALLS_KEPT) this.statuses.set(toolCallId, change);
    this.count("output");
    const isNew = this.version === 1 ? sessionUpdate === "tool_call" : !this.calls.has(toolCallId);
    if (this.calls.size < CALLS_KEPT) this.calls.add(toolCallId);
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
