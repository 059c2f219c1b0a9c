// An agent may add its own instructions to a tool's result, and those may be confidential. So a trace quotes only some lines.
import { tailOf } from "../support/text.js";
import { CANARY } from "../trace/marks.js";

const INSTRUCTIONS = /<(?=[\w-]{0,20}(?:system|remind|instruction))([\w-]{1,40})>.*?(?:<\/\1>|$)/gis;
const TAG = /^<\/?[\w-]+>$/;
const ERROR_LABEL = /^\W{0,9}(\w{1,20}[ _])?(\w{0,40}(error|exception)|exit([ _]?(code|status))?|stderr)\W? ?[:=\d]/i;

export const quoteOfResult = (text: string, length: number): string => tailOf(linesOfResult(text).own, length);

const linesOf = (text: string): string[] =>
  text
    .replace(INSTRUCTIONS, "\n…\n")
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !TAG.test(line));

/** How many lines it has, and those that are the tool's `own`: with our words, with an error, or else the first. */
export function linesOfResult(text: string): { own: string; count: number } {
  const lines = linesOf(text);
  const first = text.includes(CANARY) ? -1 : lines.findIndex((line) => line !== "…");
  const quoted = lines.map((line, index) =>
    index === first || line.includes(CANARY) || line.startsWith('{"') || ERROR_LABEL.test(line) ? line : "…",
  );
  return {
    own: quoted.filter((line, index) => line !== "…" || quoted[index - 1] !== "…").join("\n"),
    count: lines.filter((line) => line !== "…").length,
  };
}
