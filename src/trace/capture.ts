import type { Reading } from "../protocol/message.js";
import { LIMITS, showBytes } from "../support/limits.js";
import { clip } from "../support/text.js";
import type { Emit, Side, TraceEvent, WireEvent } from "./events.js";
import { LineFramer } from "./framing.js";

/** Turns one direction's bytes into wire events. `onEvent` gets each with the time at which its bytes arrived. */
export class WireCapture {
  private readonly framer: LineFramer;
  private arrivedAt = 0;

  constructor(
    from: Side,
    onEvent: (event: Omit<WireEvent, "t">, at: number) => void,
    onLimit: (message: string) => void,
  ) {
    this.framer = new LineFramer(LIMITS.lineBytes, {
      line: (line, invalid, terminated) => {
        const event: Omit<WireEvent, "t"> = { from, line };
        if (invalid) event.base64 = invalid.toString("base64");
        if (!terminated) event.unterminated = true;
        onEvent(event, this.arrivedAt);
      },
      overflow: () => onLimit(`A line from the ${from} is longer than the limit of ${showBytes(LIMITS.lineBytes)}.`),
    });
  }

  push(chunk: Buffer): void {
    this.arrivedAt = performance.now();
    this.framer.push(chunk);
  }

  /** Records a line that still lacks its newline, unless bytes came within the last `stillMs`. */
  flush(stillMs = 0): void {
    if (performance.now() - this.arrivedAt < stillMs) return;
    this.arrivedAt = performance.now();
    this.framer.flush();
  }
}

const STDERR_LINE_BYTES = 16 * 1024;
const TAIL_BYTES = 8 * 1024;

/** Any amount of stderr is legal, so past a budget only its tail is kept, for `flush` to write. */
export class StderrCapture {
  bytes = 0;
  private tail: Buffer = Buffer.alloc(0);
  private readonly framer: LineFramer;

  constructor(emit: Emit) {
    const record = (text: string): void => emit({ event: "stderr", text });
    this.framer = new LineFramer(STDERR_LINE_BYTES, { line: record, overflow: (start) => record(clip(start, 500)) });
  }

  push(chunk: Buffer): void {
    if (this.bytes < LIMITS.stderrBytesKept) this.framer.push(chunk);
    else this.tail = Buffer.concat([this.tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
    this.bytes += chunk.length;
  }

  flush(): void {
    this.framer.flush();
    // The tail starts mid-line, and half a secret would not be recognised.
    this.framer.push(this.tail.subarray(this.tail.indexOf("\n") + 1));
    this.tail = Buffer.alloc(0);
    this.framer.flush();
  }
}

/** Stamps the events of one trace with their time and their process. */
export class Recorder {
  private origin: number | undefined;

  constructor(private readonly sink: (event: TraceEvent, reading?: Reading) => void) {}

  /** The emitter for the scenario's nth agent process. */
  forProcess(process: number): Emit {
    return (unstamped, at = performance.now(), reading = undefined) => {
      this.origin ??= at;
      const event = { t: Math.round((at - this.origin) * 10) / 10, ...unstamped } as TraceEvent;
      if (process > 1) event.process = process;
      this.sink(event, reading);
    };
  }
}
