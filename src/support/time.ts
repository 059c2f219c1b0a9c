import ms, { type StringValue } from "ms";
import { UsageError } from "./errors.js";
import { show } from "./text.js";

/** Milliseconds, or text such as `500ms`, `5s` or `2m`. */
export type Duration = number | string;

export const LONGEST_MS = 24 * 60 * 60 * 1000;

export function millisecondsOf(name: string, duration: Duration): number {
  // A bare number in text could be meant as seconds or as milliseconds.
  const value =
    typeof duration === "number"
      ? duration
      : /^.{1,30}[a-z]$/i.test(duration.trim()) && ms(duration.trim() as StringValue);
  if (value && value > 0 && value <= LONGEST_MS) return value;
  throw new UsageError(
    `${name} must be a time with a unit, such as 500ms, 5s or 2m, and at most a day; got ${show(duration)}.`,
  );
}

/** The same for a wait, which may be none. */
export const delayOf = (name: string, duration: string): number =>
  /^0\s*(m?s)?$/.test(duration) ? 0 : millisecondsOf(name, duration);
