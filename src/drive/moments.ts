import { UsageError } from "../support/errors.js";
import { didYouMean, show } from "../support/text.js";

/** What can happen in a turn. docs/cancellation.md says what each is. */
export const MOMENTS = [
  "prompt",
  "receipt",
  "update",
  "output",
  "chunk",
  "thought",
  "text",
  "tool",
  "tool-start",
  "tool-end",
  "permission",
  "permission-answer",
  "form",
  "command",
  "command-start",
  "command-end",
  "model-request",
  "model-end",
  "held",
  "child-held",
] as const;

export type MomentName = (typeof MOMENTS)[number];

/** The first time that something happens in a turn or, as in `permission:2`, a later time. */
export type Moment = MomentName | `${MomentName}:${number}`;

/** Only the scripted model shows these. */
export const MODEL_MOMENTS: readonly MomentName[] = ["model-request", "model-end", "held", "child-held"];

export function parseMoment(moment: string): { name: MomentName; nth: number } {
  const [, given = moment, nth = "1"] = /^(.*):([1-9]\d{0,5})$/.exec(moment) ?? [];
  const name = MOMENTS.find((known) => known === given);
  if (name) return { name, nth: Number(nth) };
  throw new UsageError(
    `A turn has no moment ${show(moment)}.${didYouMean(given, MOMENTS)} There are ${MOMENTS.join(", ")}. A later one is written as permission:2.`,
  );
}

export const momentOf = (name: MomentName, nth: number): Moment => (nth === 1 ? name : `${name}:${nth}`);
