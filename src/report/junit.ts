import { create } from "xmlbuilder2";
import { failsRun } from "../judge/engine/policy.js";
import type { Finding, Report } from "../judge/results.js";
import { labelOf } from "../protocol/versions.js";
import { inert } from "../support/text.js";
import { advice, findingLines, whereSeen } from "./summary.js";

/** The builder leaves what looks like an entity alone, so ampersands are escaped first. */
const text = (foreign: string): string => inert(foreign).replaceAll("&", "&amp;");

function details(findings: Finding[]): string {
  const block = (finding: Finding): string[] => [
    `${finding.known ? "known " : ""}${finding.severity} [${finding.subject}] in ${whereSeen(finding)}`,
    ...findingLines(finding),
    "",
  ];
  return findings.flatMap(block).map(text).join("\n");
}

/**
 * A test case for each rule and each scenario file, and one for the run itself, which is an error if the run could not conclude.
 * Each reason is also its element's text, since GitLab shows no attribute.
 */
export function renderJunit(report: Report, strict: boolean): string {
  const root = create({ version: "1.0", encoding: "UTF-8" }).ele("testsuites", { name: "acp-check" });
  const suite = root.ele("testsuite", { name: text(`acp-check ${report.agent?.name ?? ""}`.trim()) });
  const counts = { tests: 1, failures: 0, errors: 0, skipped: 0 };
  const addCase = (
    classname: string,
    name: string,
    time: number,
    findings: Finding[],
    skipped: string | false,
  ): void => {
    counts.tests++;
    const testCase = suite.ele("testcase", { classname: `acp-check.${classname}`, name, time });
    const failing = findings.find((finding) => failsRun(finding, strict));
    if (failing) {
      counts.failures++;
      testCase.ele("failure", { type: failing.severity, message: text(failing.message) }).txt(details(findings));
    } else if (skipped) {
      counts.skipped++;
      testCase.ele("skipped", { message: text(skipped) }).txt(text(skipped));
    } else if (findings.length > 0) testCase.ele("system-out").txt(details(findings));
  };
  const why = (outcome: string, reason = ""): string => `${outcome.replace("-", " ")}: ${reason}`;
  for (const { id, outcome, reason } of report.rules) {
    const findings = report.findings.filter(({ rule }) => rule === id);
    addCase(
      id.split("/")[0] ?? id,
      id,
      0,
      findings,
      findings.length === 0 && outcome !== "passed" && why(outcome, reason),
    );
  }
  for (const scenario of report.scenarios.filter(({ file }) => file !== undefined)) {
    const { id, status, reason, durationMs, protocolVersion } = scenario;
    const findings = report.findings.filter(
      (one) => one.scenarios.includes(id) && one.protocolVersion === protocolVersion,
    );
    addCase(
      "scenario",
      labelOf(id, protocolVersion),
      durationMs / 1000,
      findings,
      status !== "ran" && why(status, reason),
    );
  }

  const seconds = report.scenarios.reduce((sum, { durationMs }) => sum + durationMs, 0) / 1000;
  const run = suite.ele("testcase", { classname: "acp-check.run", name: "the run is conclusive", time: seconds });
  if (report.verdict === "inconclusive" || report.interrupted) {
    counts.errors++;
    const lines = advice(report).map(text);
    run.ele("error", { type: "inconclusive", message: lines.join(" ") }).txt(lines.join("\n"));
  }
  // Jenkins' schema has no `skipped` on the root.
  const { skipped, ...totals } = { ...counts, time: seconds };
  root.att(totals);
  suite.att({ ...totals, skipped });
  return `${root.end({ prettyPrint: true })}\n`;
}
