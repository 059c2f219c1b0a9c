import type { BaselineEntry, Finding } from "../results.js";
import type { Severity } from "./severity.js";

/** How the user wants findings weighed. */
export interface Policy {
  strict?: boolean;
  rules?: Record<string, Severity | "off">;
  baseline?: BaselineEntry[];
  /** The file that the run compares or writes. Without one, no facts are collected. */
  snapshot?: string;
  /** A run that these leave scenarios out of says less about its baseline. */
  only?: string[];
  skip?: string[];
  shard?: string;
}

export function failsRun({ known, severity }: Pick<Finding, "known" | "severity">, strict = false): boolean {
  return !known && (severity === "error" || (strict && severity === "warning"));
}
