import type { Emit, Proven, WireEvent } from "../trace/events.js";

const LONGEST_HANDSHAKE = 20;

/** Where one process's events go. It can be moved to another scenario's trace. */
export class TraceSink {
  private readonly handshake: Omit<WireEvent, "t">[] = [];
  private isInHandshake = true;

  /** Where the process was started, which each of its traces records. */
  place: { folder?: string; home?: string } = {};

  constructor(private target: Emit) {}

  readonly emit: Emit = (event, at, reading) => {
    if (this.isInHandshake && event.event === undefined && this.handshake.length < LONGEST_HANDSHAKE)
      this.handshake.push(event);
    this.target(event, at, reading);
  };

  handshakeDone(): void {
    this.isInHandshake = false;
  }

  /** The new trace opens with a copy of the handshake, so that it holds all that its verdict rests on. */
  moveTo(target: Emit, past: { sessions: string[]; after: string[]; proven: Proven | undefined }): void {
    this.target = target;
    target({ event: "takeover", ...past, ...this.place });
    for (const event of this.handshake) target(event);
  }
}
