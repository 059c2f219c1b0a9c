import type { ChalkInstance } from "chalk";
import type { Found, Report } from "../judge/results.js";
import { counted, inert } from "../support/text.js";

export function recurrenceOf({ steps, isMinimal, runs, recurrences }: Found): string {
  const size = `${isMinimal ? "shrunk to" : "not fully shrunk, at"} ${counted(steps, "step")}`;
  return `${size}; ${runs === 0 ? "not run again" : `recurs in ${recurrences} of ${counted(runs, "run")}`}`;
}

export const tally = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([name, count]) => `${count} ${name}`)
    .join(", ");

/** Each shrunk conversation as a file, then what was covered. */
export function renderExploration({ exploration }: Report, paint: ChalkInstance): string[] {
  if (!exploration) return [];
  const { seed, conversations, covered, cancels, found } = exploration;
  return [
    ...found.flatMap((one) => [
      `${paint.bold(one.rule)}  ${inert(`[${one.subject}]`)}  ${recurrenceOf(one)}${one.file ? `; saved as ${inert(one.file)}` : ""}`,
      ...one.text.split("\n").map((line) => line && `  ${line}`),
    ]),
    ...(found.some(({ file }) => !file)
      ? ["--save-scenarios <dir> writes these as files, to run with --scenario.", ""]
      : []),
    paint.bold(`Explored ${counted(conversations, "conversation")} with --seed ${seed}`),
    `  Covered  ${tally(covered)}`,
    `  Cancels  ${tally(cancels) || "none"}`,
    "",
  ];
}
