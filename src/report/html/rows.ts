import { parseLine } from "../../protocol/message.js";
import { Fold } from "../../session/fold.js";
import type { FoldState } from "../../session/fold-state.js";
import type { Conversation, Owner } from "../../session/types.js";
import { clip, counted } from "../../support/text.js";
import type { ModelRequestEvent, TraceEvent, TraceHeader, WireEvent } from "../../trace/events.js";
import type { RequestOutline } from "../../trace/outline.js";
import { ONE_MESSAGE } from "./allowance.js";
import { keptTextOf } from "./kept-text.js";
import { OutlinePool } from "./outline-pool.js";
import { notesOn, updateIn, type Words, wordsOfModelCall, wordsOfObservation, wordsOfWire } from "./row-words.js";
import { TerminalTexts } from "./terminal-texts.js";
import type { KeptEvent, Row } from "./viewer/data.js";
import { countOfMessages } from "./viewer/outline-words.js";

/** A longer message goes on in another row. */
const TEXT_PER_ROW = 1_000_000;

export interface OwnedRow extends Omit<Row, "session" | "turn"> {
  /** The fold may add to it until the trace ends. */
  owner: Owner;
}

/** Folds a conversation's events into rows. `cited` has the fields at fault in each event that a finding cites. */
export class RowFold {
  readonly rows: OwnedRow[] = [];
  readonly outlines = new OutlinePool();
  leftOut = 0;
  private readonly fold: Fold;
  /** The message that each session is streaming. */
  private readonly runs = new Map<string, { message: unknown; row: OwnedRow }>();
  /** Each with how many messages were sent. */
  private readonly modelRows = new Map<OwnedRow, string | undefined>();
  private readonly terminals = new TerminalTexts();
  private outline: RequestOutline | undefined;
  private endedTurnAt = 0;
  private skipped = 0;

  constructor(
    header: TraceHeader | undefined,
    private readonly cited: Map<number, string[]>,
  ) {
    this.fold = new Fold(header);
    const { state } = this.fold;
    state.subscribe({
      modelRequest: (outline) => (this.outline = outline),
      settled: ({ turn }) => {
        if (turn) this.endedTurnAt = state.eventNumber;
      },
    });
  }

  get state(): FoldState {
    return this.fold.state;
  }

  get conversation(): Conversation {
    return this.fold.state.conversation;
  }

  /** An event that is not kept is folded all the same, so that later ones find their turns. */
  push(number: number, event: TraceEvent, isKept: boolean): void {
    this.skipped += number - 1 - this.fold.state.eventNumber;
    this.fold.state.eventNumber = number - 1;
    this.outline = undefined;
    this.fold.push(event, event);
    const { owner } = this.fold.state;
    if (!isKept) {
      this.skipped++;
      return;
    }
    this.markGap();
    if (event.event === undefined) this.addWire(event, owner);
    else if (event.event === "model-request") this.addModelCall(event, owner);
    else this.add(wordsOfObservation(this.fold.state.here()), owner, keptTextOf(JSON.stringify(event), true));
  }

  /** Says here how many events were left out since the last row. */
  private markGap(): void {
    const count = this.skipped;
    if (count === 0) return;
    this.rows.push({
      lane: "machine",
      kind: "machine",
      title: `${counted(count, "event")} left out`,
      owner: {},
      events: [],
    });
    this.leftOut += count;
    this.skipped = 0;
    this.runs.clear();
  }

  private addWire(event: WireEvent, owner: Owner): void {
    const { state } = this.fold;
    const reading = parseLine(event.line);
    const pointers = this.cited.get(state.eventNumber);
    // The client's lines are cited as what the agent reacted to, and are never at fault.
    const blame = pointers && event.from === "agent" ? { pointers, isBadUtf8: event.base64 !== undefined } : undefined;
    const kept = { ...keptTextOf(event.line, !reading.fault, blame), notes: notesOn(event) };
    const update = event.from === "agent" ? updateIn(reading.json) : undefined;
    const stream = this.streamOf(owner);
    const output = update && this.terminals.of(stream, update.body);
    const piece = update?.name.endsWith("_chunk") ? (update.text ?? output) : undefined;
    // The fold has no message for a session that does not exist.
    const message = owner.item ?? update?.name;
    const run = this.runs.get(stream);
    if (piece !== undefined && run && run.message === message && (run.row.text?.length ?? 0) < TEXT_PER_ROW) {
      const text = shortened(piece);
      run.row.text += text;
      run.row.events.push(this.stamped({ ...kept, adds: text.length }));
      return;
    }
    const words = wordsOfWire(event, reading, owner.method);
    if (output !== undefined) words.text = output;
    if (event.from === "agent" && [this.endedTurnAt, owner.task?.endedAt?.event].includes(state.eventNumber))
      words.kind = "turn-end";
    const row = this.add({ ...words, text: words.text && shortened(words.text) }, owner, kept);
    if (piece !== undefined) this.runs.set(stream, { message, row });
    else if (update?.name !== "usage_update") this.runs.delete(stream);
  }

  finish(): void {
    this.markGap();
    for (const row of this.modelRows.keys()) this.current(row);
  }

  /** Brings a row up to date, since how a request to the model went is known only afterwards. */
  current(row: OwnedRow): OwnedRow {
    const { modelCall, isDelegated } = row.owner;
    if (!modelCall || !this.modelRows.has(row)) return row;
    for (const event of modelCall.hungUp ? row.events : []) event.isClosed = true;
    return Object.assign(row, wordsOfModelCall(modelCall, isDelegated, this.modelRows.get(row)));
  }

  private addModelCall({ outline: _, ...call }: ModelRequestEvent, owner: Owner): void {
    const sent = this.outline && countOfMessages(this.outline.messages);
    const kept = { raw: JSON.stringify(call), sent: this.outline && this.outlines.add(this.outline) };
    this.modelRows.set(this.add(wordsOfObservation(this.fold.state.here()), owner, kept), sent);
    this.runs.delete(this.streamOf(owner));
  }

  private add(words: Words, owner: Owner, kept: Omit<KeptEvent, "event" | "t">): OwnedRow {
    const row = { ...words, owner, process: this.fold.state.event.process, events: [this.stamped(kept)] };
    this.rows.push(row);
    return row;
  }

  private stamped(kept: Omit<KeptEvent, "event" | "t">): KeptEvent {
    const { eventNumber, event } = this.fold.state;
    return { event: eventNumber, t: event.t, ...kept };
  }

  private streamOf({ session }: Owner): string {
    return `${this.fold.state.event.process ?? 1} ${session}`;
  }
}

function shortened(text: string): string {
  if (text.length <= ONE_MESSAGE) return text;
  const kept = clip(text, ONE_MESSAGE);
  return `${kept} [${counted(text.length - kept.length + 1, "character")} left out] `;
}
