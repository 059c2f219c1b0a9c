// Traces in memory, written as parts that need no times and no ids.
import { UsageError } from "../support/errors.js";
import { isObject, type JsonObject } from "../support/json.js";
import { show } from "../support/text.js";
import type { TraceEvent } from "../trace/events.js";

/** What a builder gives, an event as a trace file holds it (`t` may be left out), or a list of parts, nested at will. */
export type TracePart = Readonly<JsonObject> | ((cursor: never) => unknown) | readonly TracePart[];

/** How far a trace has got. Parts keep no state of their own, so that one can serve in many traces. */
interface Cursor {
  t: number;
  nextId: number;
  /** The ids of the client's requests that have no reply yet, oldest first. */
  open: (string | number)[];
  /** The numbers of the latest script, and of the latest request to the model. */
  script: number;
  request: number;
  /** How many prompts v2's builders have sent. */
  prompts: number;
}

/** Every builder, so that one which is given in place of its part can be named. */
export const BUILDERS = new WeakSet<object>();

/** A part that depends on what came before it. */
export const atCursor = (make: (cursor: Cursor) => TracePart | undefined): TracePart => make;

/** Each event comes a millisecond after the one before. */
export function eventsOf(trace: TracePart): TraceEvent[] {
  const cursor: Cursor = { t: 0, nextId: 1, open: [], script: 0, request: 0, prompts: 0 };
  const expand = (part: unknown): TraceEvent[] => {
    if (Array.isArray(part)) return part.flatMap(expand);
    if (typeof part === "function") {
      // Called with the cursor for its argument, a builder would write nonsense and say nothing.
      if (BUILDERS.has(part)) throw new UsageError(`The builder ${part.name} is not called. Write ${part.name}().`);
      return expand(part(cursor) ?? []);
    }
    if (!isEvent(part)) throw new UsageError(`${show(part)} is no event: it needs "event", or "from" and "line".`);
    const event = { ...part, t: part.t ?? cursor.t };
    cursor.t = event.t + 1;
    return [event];
  };
  return expand(trace);
}

function isEvent(part: unknown): part is TraceEvent {
  if (!isObject(part)) return false;
  return typeof part.event === "string" || (typeof part.line === "string" && /^(client|agent)$/.test(`${part.from}`));
}
