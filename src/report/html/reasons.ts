import { failsRun } from "../../judge/engine/policy.js";
import type { Report } from "../../judge/results.js";
import { counted } from "../../support/text.js";
import type { RenderOptions } from "../next-steps.js";
import { snapshotSentence } from "../snapshot.js";
import { countOf } from "../summary.js";

/** Why the verdict is what it is, in sentences. `limits` are why a pass is no full one. */
export function reasonsFor(report: Report, { strict = false, hasBaseline }: RenderOptions, limits: string[]): string[] {
  const { causes, verdict, interrupted } = report;
  const [errors, warnings] = [countOf(report, "error"), countOf(report, "warning")];
  const known = causes.filter((cause) => cause.known);
  const isBaselineDecisive = verdict !== "fail" && known.some(({ severity }) => failsRun({ severity }, strict));
  const novel = hasBaseline ? "new " : "";
  const fail = (count: number, noun: string): string =>
    `${counted(count, novel + noun)} ${count === 1 ? "fails" : "fail"} the run`;
  const reasons = [
    interrupted && "The run was interrupted. This is only what was seen until then, so it cannot be a pass.",
    errors > 0 && `${fail(errors, "error")}.`,
    strict &&
      warnings > 0 &&
      `With --strict, ${fail(warnings, "warning")}${errors > 0 ? " too." : `. No ${novel}error was found.`}`,
    verdict === "pass" && `No ${novel}error${strict ? " or, under --strict, warning" : ""} was found.`,
    verdict === "pass" && limits.length > 0 && `This is no full pass: ${limits.join(", and ")}.`,
    verdict === "inconclusive" &&
      !interrupted &&
      "Nothing that was found fails the run, but it is inconclusive: acp-check did not see enough to pass the agent.",
    !strict && warnings > 0 && errors === 0 && "Warnings do not fail a run, unless you add --strict.",
    known.length > 0 &&
      `The baseline lists ${counted(known.length, "finding")}, which ${known.length === 1 ? "does" : "do"} not count.${isBaselineDecisive ? " Without the baseline, the run would fail." : ""}`,
    snapshotSentence(report),
  ];
  return reasons.filter((reason) => typeof reason === "string");
}
