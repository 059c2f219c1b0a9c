import type { Report } from "../judge/results.js";
import { inert } from "../support/text.js";

export function renderJson(report: Report): string {
  // The escapes that `inert` writes are JSON's own, so the value is unchanged and the text is safe in a log.
  return `${JSON.stringify(report, null, 2).split("\n").map(inert).join("\n")}\n`;
}
