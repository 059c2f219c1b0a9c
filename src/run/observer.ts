import type { TraceResult } from "../judge/engine/trace-result.js";
import type { Excerpt } from "../session/types.js";
import type { TraceEvent, TraceHeader } from "../trace/events.js";
import type { Redactor } from "../trace/redaction/redact.js";

export interface FreshEvent {
  /** Without whatever seems to be a secret so far. */
  shown: TraceEvent;
  isChanged: boolean;
  isAgentsNotification: boolean;
}

/** Follows a run, or the judging of saved traces, as it happens. A scenario in v2 goes by its `labelOf`. */
export interface Observer {
  planned?(scenarios: string[]): void;
  /** Comes before its events, which `redactor` has cleared of secrets. */
  began?(scenario: string, header: TraceHeader | undefined, redactor: Redactor): void;
  /** Called for each agent process that the scenario gets. */
  started?(scenario: string): void;
  /** `describe` is costly, so that it is called only for the events that are shown. */
  event?(scenario: string, event: TraceEvent, describe: () => Excerpt): void;
  /** Gets each event the moment that it happens, before `event` does. Only one observer may have this. */
  atOnce?(fresh: FreshEvent): void;
  finished?(result: TraceResult): void;
}
