import { closeSync, writeFileSync } from "node:fs";
import { LIMITS, showBytes } from "../support/limits.js";
import type { TraceEvent, TraceHeader } from "./events.js";

const BLOCK_LENGTH = 64 * 1024;

export const TRACE_FULL = `The trace reached the limit of ${showBytes(LIMITS.traceBytes)}.`;

/** Appends events to an open file. Blocking writes keep memory flat when the agent is faster than the disk. */
export class TraceWriter {
  private block = "";
  private writtenBytes = 0;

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
    const stored = event.event === undefined && event.base64 ? { ...event, line: undefined } : event;
    this.block += `${JSON.stringify(stored)}\n`;
    if (this.block.length >= BLOCK_LENGTH) this.flush();
  }

  flush(): void {
    const bytes = Buffer.from(this.block);
    this.block = "";
    writeFileSync(this.descriptor, bytes);
    this.writtenBytes += bytes.length;
  }

  close(): void {
    try {
      this.flush();
    } finally {
      closeSync(this.descriptor);
    }
  }
}
