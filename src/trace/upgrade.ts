// Where a stored trace differs from the events that are judged. Nothing else knows of earlier releases' ways.
import type { TraceEvent } from "./events.js";

/** The first release counted no pieces of text, and labelled the one turn whose pause it took for a fair test. */
const FAIR_TOKENS = 3;

/** Gives a function that brings the events of one trace up to date, in order and in place. */
export function upgrading(): (event: TraceEvent) => TraceEvent {
  let isPauseDue = false;
  return (event) => {
    if (event.event === undefined) {
      if (event.base64 !== undefined) event.line = Buffer.from(event.base64, "base64").toString();
      // The first release said by a probe's label what now has a field.
      if (event.probe === "split-message") event.split = true;
      isPauseDue ||= event.probe === "streaming";
    } else if (event.event === "model-hold" && isPauseDue) {
      event.tokens ??= FAIR_TOKENS;
      isPauseDue = false;
    }
    return event;
  };
}
