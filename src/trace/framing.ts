import { isUtf8 } from "node:buffer";

export interface LineSink {
  /** `invalid` holds the bytes of a line that is not UTF-8. */
  line(text: string, invalid: Buffer | undefined, terminated: boolean): void;
  /** A line passed the length limit. `start` is its beginning; the rest of it is dropped. */
  overflow(start: string): void;
}

const NEWLINE = 0x0a;

/** Splits bytes into lines without repairing anything, and holds at most `maxBytes` of one line. */
export class LineFramer {
  private parts: Buffer[] = [];
  private heldBytes = 0;
  private dropping = false;

  constructor(
    private readonly maxBytes: number,
    private readonly sink: LineSink,
  ) {}

  push(chunk: Buffer): void {
    const first = chunk.indexOf(NEWLINE);
    if (first < 0) {
      this.hold(chunk);
      return;
    }
    this.hold(chunk.subarray(0, first));
    this.release(true);
    const last = chunk.lastIndexOf(NEWLINE);
    if (last > first) this.emitWholeLines(chunk.subarray(first + 1, last));
    this.hold(chunk.subarray(last + 1));
  }

  /** Gives up waiting for the newline of the line in hand. */
  flush(): void {
    if (this.heldBytes > 0) this.release(false);
  }

  private hold(part: Buffer): void {
    if (this.dropping || part.length === 0) return;
    this.parts.push(part);
    this.heldBytes += part.length;
    if (this.heldBytes <= this.maxBytes) return;
    const start = Buffer.concat(this.parts, Math.min(this.maxBytes, 1000)).toString();
    [this.parts, this.heldBytes, this.dropping] = [[], 0, true];
    this.sink.overflow(start);
  }

  private release(terminated: boolean): void {
    const bytes = Buffer.concat(this.parts);
    const dropped = this.dropping;
    [this.parts, this.heldBytes, this.dropping] = [[], 0, false];
    if (!dropped) this.sink.line(bytes.toString(), isUtf8(bytes) ? undefined : bytes, terminated);
  }

  private emitWholeLines(bytes: Buffer): void {
    // Decoding a block at once is what keeps a flood of short lines cheap.
    if (bytes.length <= this.maxBytes && isUtf8(bytes)) {
      for (const line of bytes.toString().split("\n")) this.sink.line(line, undefined, true);
      return;
    }
    for (let start = 0; start <= bytes.length; ) {
      const found = bytes.indexOf(NEWLINE, start);
      const end = found < 0 ? bytes.length : found;
      this.hold(bytes.subarray(start, end));
      this.release(true);
      start = end + 1;
    }
  }
}
