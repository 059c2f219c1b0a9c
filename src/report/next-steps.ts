import { canBeKnown } from "../judge/engine/baseline-changes.js";
import { failsRun, type Policy } from "../judge/engine/policy.js";
import type { Report } from "../judge/results.js";
import { counted } from "../support/text.js";
import { type Block, blocksOf, nameOf } from "./blocks.js";
import { countOf } from "./summary.js";

/** What the command that made a report can do, so that nothing else is advised. */
export interface RenderOptions {
  /** `suite` is all the built-in scenarios on an agent of the user's, and `part` any other run. */
  kind: "suite" | "part" | "lint" | "registry";
  verbose?: boolean;
  strict?: boolean;
  hasBaseline?: boolean;
  /** The user named the scenarios, and so asked for what they measure. */
  isChosen?: boolean;
  /** What the user left out of the suite, and the rules that they weigh otherwise. */
  narrowing?: Pick<Policy, "only" | "skip" | "rules">;
}

function mending(block: Block, hasOthers: boolean): string {
  const { harm, findings } = block;
  if (findings[0].diff)
    return "Read the diff. Mend the agent, or accept the change as the Fix says, and commit the file.";
  const check = findings[0].rerun ? "Its Rerun line shows whether that worked." : "Then check again.";
  return `Apply the Fix of ${nameOf(block)}${hasOthers ? ", which does the most harm" : ""}${harm ? `: ${harm}` : "."} ${check}`;
}

/** What to do about a report. An inconclusive one has said that in its notices. */
export function nextSteps(report: Report, { kind, strict = false, hasBaseline, verbose }: RenderOptions): string[] {
  const { verdict, rules, interrupted } = report;
  if (verdict === "inconclusive" || interrupted) return [];
  const faults = blocksOf(report).filter(({ known, severity }) => !known && severity !== "note");
  const [worst] = faults;
  const failing = faults.find((block) => failsRun(block, strict));
  const modelRules = rules.filter(({ reasonKind }) => reasonKind === "needs-model").length;
  const modelless = rules.filter(({ reasonKind }) => reasonKind === "no-model").length;
  const isWhole = kind === "suite" && report.conclusive;
  const baseline = hasBaseline ? "--update-baseline" : "--baseline acp-baseline.json --update-baseline";
  const isBaselineOfUse = report.findings.some((finding) => failsRun(finding, strict) && canBeKnown(finding));
  const hasChanged = report.findings.some(({ diff }) => diff);
  const hasWritten = report.snapshot?.outcome === "written";
  const calm = hasChanged
    ? "Nothing fails the run"
    : countOf(report, "known") > 0
      ? "Nothing is new"
      : "No change is needed";
  const steps = [
    worst !== undefined && mending(worst, faults.length > 1),
    failing !== undefined &&
      failing !== worst &&
      `That is a warning. The first error, which fails the run, is ${nameOf(failing)}.`,
    strict && failing !== undefined && countOf(report, "error") === 0 && "Warnings fail the run under --strict.",
    verdict === "fail" &&
      isWhole &&
      isBaselineOfUse &&
      `To accept today's findings${hasChanged ? ", apart from the snapshot's," : ""} and fail only on new ones, add ${baseline}.`,
    verdict === "pass" && worst !== undefined && "Warnings do not fail a run, unless you add --strict.",
    isWhole &&
      modelRules > 0 &&
      `A run with the scripted model exercises ${counted(modelRules, "more rule")}, and costs nothing. It is the default.`,
    modelless > 0 &&
      `The agent answered with no model, so ${counted(modelless, "rule")} that need one were not exercised. If it has one, --scripted-model says why it was missed.`,
    verdict === "pass" &&
      isWhole &&
      !worst &&
      `${calm}. To keep it so, run this in CI with --junit acp.xml${hasWritten ? ", and without --update-snapshot" : ""}.`,
    verdict === "pass" &&
      isWhole &&
      !report.snapshot &&
      modelRules === 0 &&
      "Most regressions break no rule. To catch those too, run once with --update-snapshot, and commit the file.",
    !verbose && kind !== "registry" && "--verbose shows all evidence and tables, and why a rule was not exercised.",
  ];
  return steps.filter((step) => step !== false);
}
