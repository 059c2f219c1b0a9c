import { failsRun } from "../judge/engine/policy.js";
import type { Report } from "../judge/results.js";
import { counted } from "../support/text.js";

/** What the command that made a report can do, so that nothing else is advised. */
export interface RenderOptions {
  /** `suite` is all the built-in scenarios on an agent of the user's, and `part` any other run. */
  kind: "suite" | "part" | "lint" | "registry";
  verbose?: boolean;
  strict?: boolean;
  hasBaseline?: boolean;
}

/** What to do about a report. An inconclusive one has said that in its notices. */
export function nextSteps(report: Report, { kind, strict = false, hasBaseline, verbose }: RenderOptions): string[] {
  const { verdict, findings, rules, interrupted } = report;
  if (verdict === "inconclusive" || interrupted) return [];
  const failing = findings.filter((finding) => failsRun(finding, strict));
  const warns = findings.some(({ known, severity }) => !known && severity === "warning");
  const modelRules = rules.filter(({ reasonKind }) => reasonKind === "needs-model").length;
  const modelless = rules.filter(({ reasonKind }) => reasonKind === "no-model").length;
  const what = failing.some(({ severity }) => severity === "error")
    ? "error"
    : "warning, which fails the run under --strict";
  const check = failing.some(({ rerun }) => rerun) ? "Its Rerun line shows whether that worked." : "Then check again.";
  const isWhole = kind === "suite" && report.conclusive;
  const baseline = hasBaseline ? "--update-baseline" : "--baseline acp-baseline.json --update-baseline";
  const steps = [
    verdict === "fail" && `Apply the Fix of the first ${what}. ${check}`,
    verdict === "fail" && isWhole && `To accept today's findings and fail only on new ones, add ${baseline}.`,
    verdict === "pass" && warns && "No change is needed. Warnings do not fail a run, unless you add --strict.",
    isWhole &&
      modelRules > 0 &&
      `A run with the scripted model exercises ${counted(modelRules, "more rule")}, and costs nothing. It is the default.`,
    modelless > 0 &&
      `The agent answered with no model, so ${counted(modelless, "rule")} that need one were not exercised. If it has one, --scripted-model says why it was missed.`,
    verdict === "pass" &&
      isWhole &&
      !warns &&
      "No change is needed. To keep it so, run this in CI with --junit acp.xml.",
    !verbose && kind !== "registry" && "--verbose shows all evidence and tables, and why a rule was not exercised.",
  ];
  return steps.filter((step) => step !== false);
}
