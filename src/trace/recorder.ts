import type { Reading } from "../protocol/message.js";
import type { Emit, TraceEvent } from "./events.js";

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
