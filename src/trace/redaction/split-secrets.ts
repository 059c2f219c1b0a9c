// A secret that is streamed is whole in no event. A chunk that may begin one is kept back until the next ones tell.
import { parseLine, type Reading } from "../../protocol/message.js";
import { REDACTED, type TraceEvent, type WireEvent } from "../events.js";
import { SHORTEST_SECRET } from "./known-secrets.js";
import type { Redactor } from "./redact.js";
import { KEY_BEGINS } from "./secret-shapes.js";
import { merged, replaceSpans, type Span } from "./spans.js";
import { SHORTEST_SOUGHT } from "./text-search.js";
import { type Chunk, TextStreams, withText } from "./text-streams.js";

/** Enough for the name that a secret is given to. */
const CONTEXT = 48;
/** Enough for any sign of a secret. */
const SIGN = 16;
const LONGEST_TAIL = 4096;
const MOST_STREAMS = 1000;
/** All that follows a chunk waits with it, so a mere chance of a secret is given only so long. */
const CHANCE_MS = 2000;
const MOST_HELD = { events: 5000, characters: 4_000_000 };

interface Held<Note> {
  /** Absent while it is not known what to remove from it. */
  clean?: TraceEvent;
  note?: Note;
  stream?: Stream;
}

interface Piece {
  held: Held<unknown>;
  event: WireEvent;
  reading: Reading;
  text: string;
  start: number;
  /** The secrets that are known to be in it. */
  spans: Span[];
}

/** Every place in it is counted from the start of the stream. */
interface Stream {
  kind: string;
  tail: string;
  end: number;
  spans: Span[];
  openAt: number;
  likelyAt: number;
  waiting: Piece[];
}

/** Clears one trace of secrets, and hands each event to `keep`, in order, as soon as that is safe. */
export class TraceRedactor<Note = undefined> {
  private readonly reader = new TextStreams();
  private readonly streams = new Map<string, Stream>();
  private readonly held: Held<Note>[] = [];
  private heldCharacters = 0;
  private isInKey = false;

  constructor(
    private readonly redactor: Redactor,
    private readonly keep: (event: TraceEvent, note: Note | undefined) => void,
  ) {}

  /** `show` gets the event at once, without whatever may yet be a secret. What it returns goes with it to `keep`. */
  push(event: TraceEvent, reading?: Reading, show?: (shown: TraceEvent, isHeld: boolean) => Note): void {
    if (this.held.length > 0) this.giveUpChances(event.t);
    const held: Held<Note> = {};
    const read = event.event === undefined ? this.reader.read(event, reading ?? parseLine(event.line)) : undefined;
    let shown: TraceEvent;
    if (read && "text" in read) shown = this.addChunk(event as WireEvent, read, held);
    else {
      if (read) this.end(read.stream, read.isCut);
      shown = held.clean = this.redactor.event(this.withoutKeyLine(event));
    }
    this.release();
    if (held.clean && this.held.length === 0 && event.event === undefined) {
      this.keep(held.clean, show?.(shown, false));
      return;
    }
    this.held.push(held);
    held.note = show?.(shown, this.held[0]?.clean === undefined);
    this.heldCharacters += event.event === undefined ? event.line.length : 0;
    const isFull = this.held.length > MOST_HELD.events || this.heldCharacters > MOST_HELD.characters;
    if (isFull || event.event === "exit" || event.event === "end") this.flush();
    else this.release();
  }

  /** Hands on all that is kept back. */
  flush(): void {
    if (this.held.some(({ clean }) => !clean)) for (const stream of this.streams.values()) this.settle(stream, true);
    this.release();
  }

  private giveUpChances(now: number): void {
    for (let stream = this.held[0]?.stream; stream?.waiting.length; stream = this.held[0]?.stream) {
      if (stream.likelyAt < stream.end || now - (stream.waiting.at(-1) as Piece).event.t < CHANCE_MS) return;
      this.settle(stream, false);
      this.release();
    }
  }

  private release(): void {
    for (let next = this.held[0]; next?.clean; next = this.held[0]) {
      this.held.shift();
      this.keep(next.clean, next.note);
    }
    if (this.held.length === 0) this.heldCharacters = 0;
  }

  private addChunk(event: WireEvent, chunk: Chunk, held: Held<Note>): TraceEvent {
    const stream = this.streamFor(chunk);
    const joined = stream.tail + chunk.text;
    stream.end += chunk.text.length;
    if (stream.waiting.length === 0 && !this.redactor.hasSign(joined)) {
      stream.tail = joined.slice(-SIGN);
      held.clean = this.redactor.chunk(event, chunk.text, chunk.reading);
      return held.clean;
    }
    const piece = {
      held,
      event,
      reading: chunk.reading,
      text: chunk.text,
      start: stream.end - chunk.text.length,
      spans: [],
    };
    const origin = stream.end - joined.length;
    const { spans, openAt, likelyAt } = this.redactor.inStream(joined);
    // Where the tail was cut, the end of a word may look like a short secret.
    const isEndOfWord = ([start, end]: Span): boolean => origin > 0 && start === 0 && end < SHORTEST_SECRET;
    stream.spans = spans.filter((span) => !isEndOfWord(span)).map(([start, end]) => [origin + start, origin + end]);
    stream.openAt = origin + openAt;
    stream.likelyAt = origin + likelyAt;
    stream.waiting.push(piece);
    held.stream = stream;
    for (let first = stream.waiting[0]; first; first = stream.waiting[0]) {
      if (first.start + first.text.length > stream.openAt) {
        // The tail may lose the start of this piece before it is let go.
        first.spans = merged([...first.spans, ...stream.spans.filter(([start]) => start < stream.openAt)]);
        break;
      }
      first.held.clean = this.cleared(first, stream.spans);
      stream.waiting.shift();
    }
    const reaching = spans.find(([, end]) => end > openAt - CONTEXT)?.[0] ?? openAt;
    const keptFrom = Math.max(0, Math.min(openAt, reaching) - CONTEXT);
    const isTooLong = joined.length - keptFrom > LONGEST_TAIL;
    stream.tail = joined.slice(isTooLong ? -CONTEXT : keptFrom);
    if (isTooLong) this.settle(stream, true);
    return held.clean ?? this.cleared(piece, [...stream.spans, [stream.likelyAt, stream.end]]);
  }

  private streamFor({ stream: key, kind }: Chunk): Stream {
    const known = this.streams.get(key);
    if (known?.kind === kind) return known;
    this.end(key, false);
    if (this.streams.size >= MOST_STREAMS) this.end(this.streams.keys().next().value ?? "", true);
    const stream = { kind, tail: "", end: 0, spans: [], openAt: 0, likelyAt: 0, waiting: [] };
    this.streams.set(key, stream);
    return stream;
  }

  private end(key: string, isCut: boolean): void {
    const stream = this.streams.get(key);
    if (stream) this.settle(stream, isCut);
    this.streams.delete(key);
  }

  private settle({ spans, likelyAt, end, waiting }: Stream, isCut: boolean): void {
    const open: Span[] = isCut && end - likelyAt >= SHORTEST_SOUGHT ? [[likelyAt, end]] : [];
    for (const piece of waiting.splice(0)) piece.held.clean = this.cleared(piece, [...spans, ...open]);
  }

  private cleared({ event, reading, text, start, spans }: Piece, more: Span[]): TraceEvent {
    const own = [...spans, ...more]
      .map(([from, to]): Span => [Math.max(0, from - start), Math.min(text.length, to - start)])
      .filter(([from, to]) => from < to);
    if (own.length === 0) return this.redactor.chunk(event, text, reading);
    const clean = replaceSpans(text, own, () => REDACTED);
    return this.redactor.chunk(withText(event, clean), clean);
  }

  /** A private key that is logged takes an event a line, and only the first line says what it is. */
  private withoutKeyLine(event: TraceEvent): TraceEvent {
    if (event.event !== "stderr") return event;
    const body = this.isInKey ? /^\s*([A-Za-z\d+/=]+)\s*$/.exec(event.text)?.[1] : undefined;
    this.isInKey = body !== undefined || (KEY_BEGINS.test(event.text) && !event.text.includes("-----END"));
    if (body === undefined) return event;
    this.redactor.notice([body]);
    return { ...event, text: REDACTED };
  }
}
