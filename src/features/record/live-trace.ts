import { mkdirSync, openSync, statSync } from "node:fs";
import { dirname, extname } from "node:path";
import { reasonOf } from "../../support/errors.js";
import { Recorder } from "../../trace/capture.js";
import type { Emit, TraceEvent } from "../../trace/events.js";
import { Redactor } from "../../trace/redaction/redact.js";
import { TraceRedactor } from "../../trace/redaction/split-secrets.js";
import { TRACE_FULL, TraceWriter } from "../../trace/write.js";

/** Creates the file, or `name-2.ext` and so on if it is taken. It holds a user's conversation, so only they may read it. */
function createUnique(path: string): number {
  mkdirSync(dirname(path), { recursive: true });
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new Error("it is not a file");
  const extension = extname(path);
  for (let number = 1; ; number++) {
    try {
      return openSync(
        number === 1 ? path : `${path.slice(0, path.length - extension.length)}-${number}${extension}`,
        "wx",
        0o600,
      );
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}

/** The trace of someone else's conversation. Any trouble ends the recording, never the conversation. */
export class LiveTrace {
  readonly emit: Emit;
  private writer: TraceWriter | undefined;
  /** The events that are kept back in case they begin a secret, without what seems to be one. */
  private readonly held: TraceEvent[] = [];

  constructor(
    private readonly path: string,
    command: string[],
    private readonly onTrouble: (problem: string) => void,
  ) {
    const redactor = new Redactor({ environments: [process.env], command });
    const trace = new TraceRedactor(redactor, (event) => {
      this.held.shift();
      this.writer?.write(event);
    });
    const record = new Recorder((event) =>
      trace.push(event, undefined, (shown) => void this.held.push(shown)),
    ).forProcess(1);
    this.emit = (event, at) => this.writer && this.attempt(() => record(event, at));
    this.attempt(() => {
      this.writer = new TraceWriter(createUnique(path), {
        acpCheckTrace: 1,
        date: new Date().toISOString(),
        command: redactor.words(command),
      });
    });
  }

  save(): void {
    this.attempt(() => {
      if (this.writer?.full) this.emit({ event: "limit", message: TRACE_FULL });
      const wasFull = this.writer?.full;
      this.writer?.flush(this.held);
      if (wasFull) throw new Error(TRACE_FULL);
    });
  }

  private attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.writer = undefined;
      this.onTrouble(`${this.path}: ${reasonOf(error)}`);
    }
  }
}
