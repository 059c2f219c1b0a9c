// A run that stops at its first failure. What it cut off is not judged, since the cut itself would look like a fault.
import { counted } from "../support/text.js";
import type { Gap } from "./diagnosis/inconclusive.js";
import { failsRun, type Policy } from "./engine/policy.js";
import type { TraceResult } from "./engine/trace-result.js";

export const BAILED = "--bail stopped the run first";

/** Whether this trace fails its run, whatever the others show. Until a trace ends, its findings may yet be excused. */
export function settlesFailure({ header, speaksOnly, byRule }: TraceResult, { strict }: Policy): boolean {
  if (header?.triesBoth && speaksOnly !== undefined) return false;
  return byRule.some(({ findings }) => findings.some((finding) => failsRun(finding, strict)));
}

export function bailGap(bailed: number, all: number): Gap {
  const [were, them] = bailed === 1 ? ["was", "it"] : ["were", "them"];
  return {
    text: `--bail stopped the run early, at its first failure. ${bailed} of ${counted(all, "scenario")} ${were} cut off or not begun, and nothing here is about ${them}.`,
  };
}
