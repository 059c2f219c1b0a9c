import type { Emit, TraceEvent } from "./events.js";
import type { Redactor } from "./redact.js";

/** Stamps the events of one trace, then hands each on: as it is, to be judged, and without secrets, to be kept. */
export class Recorder {
  private origin: number | undefined;

  constructor(
    private readonly redactor: Redactor,
    private readonly sink: (event: TraceEvent, shown: TraceEvent) => void,
  ) {}

  /** The emitter for the scenario's nth agent process. */
  forProcess(process: number): Emit {
    return (unstamped, at = performance.now()) => {
      this.origin ??= at;
      const event = { t: Math.round((at - this.origin) * 10) / 10, ...unstamped } as TraceEvent;
      if (process > 1) event.process = process;
      this.sink(event, this.redactor.event(event));
    };
  }
}
