import { closeSync, ftruncateSync, writeSync } from "node:fs";
import { LIMITS, showBytes } from "../support/limits.js";
import type { TraceEvent, TraceHeader } from "./events.js";

const BLOCK_LENGTH = 64 * 1024;

export const TRACE_FULL = `The trace reached the limit of ${showBytes(LIMITS.traceBytes)}.`;

const lineOf = (event: TraceEvent): string =>
  `${JSON.stringify(event.event === undefined && event.base64 ? { ...event, line: undefined } : event)}\n`;

/** Appends events to an open file. Blocking writes keep memory flat when the agent is faster than the disk. */
export class TraceWriter {
  private block = "";
  private writtenBytes = 0;
  /** What stands after those bytes until the events that it stands for are written. */
  private drafted = { events: 0, bytes: 0 };

  constructor(
    private readonly descriptor: number,
    header: TraceHeader,
  ) {
    this.block = `${JSON.stringify(header)}\n`;
    this.flush();
  }

  get full(): boolean {
    return this.writtenBytes >= LIMITS.traceBytes;
  }

  write(event: TraceEvent): void {
    this.block += lineOf(event);
    if (this.block.length >= BLOCK_LENGTH && this.drafted.events === 0) this.flush();
  }

  /** `drafts` stand for the next events, whose last form is not known yet, in case this process is killed first. */
  flush(drafts: readonly TraceEvent[] = []): void {
    const { block, drafted, writtenBytes } = this;
    this.block = "";
    const standing = block === "" ? drafted : { events: 0, bytes: 0 };
    const bytes = Buffer.from(block + drafts.slice(standing.events).map(lineOf).join(""));
    // One write replaces the old drafts whole, so that the file can be read whenever it is left.
    const blanks = Buffer.alloc(Math.max(0, drafted.bytes - standing.bytes - bytes.length), "\n");
    const start = writtenBytes + standing.bytes;
    this.writeAt(start, blanks.length > 0 ? Buffer.concat([bytes, blanks]) : bytes);
    if (blanks.length > 0) ftruncateSync(this.descriptor, start + bytes.length);
    this.writtenBytes += Buffer.byteLength(block);
    this.drafted = { events: drafts.length, bytes: start + bytes.length - this.writtenBytes };
  }

  private writeAt(position: number, bytes: Buffer): void {
    for (let done = 0; done < bytes.length; )
      done += writeSync(this.descriptor, bytes, done, bytes.length - done, position + done);
  }

  close(): void {
    try {
      this.flush();
    } finally {
      closeSync(this.descriptor);
    }
  }
}
