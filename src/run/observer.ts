import type { Excerpt } from "../conversation/types.js";
import type { TraceResult } from "../judge/trace-result.js";
import type { TraceEvent } from "../trace/events.js";

/** Follows a run, or the judging of saved traces, as it happens. A scenario in v2 goes by its `labelOf`. */
export interface Observer {
  planned?(scenarios: string[]): void;
  /** Called for each agent process that the scenario gets. */
  started?(scenario: string): void;
  /** `describe` is costly, so that it is called only for the events that are shown. */
  event?(scenario: string, event: TraceEvent, describe: () => Excerpt): void;
  finished?(result: TraceResult): void;
  /** No report will show this scenario's events. */
  forget?(scenario: string): void;
}
