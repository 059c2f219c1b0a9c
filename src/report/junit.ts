import { create } from "xmlbuilder2";
import { failsRun } from "../judge/policy.js";
import type { Finding, Report } from "../judge/results.js";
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

/** A test case for each rule, and one for the run itself, which is an error if the run could not conclude. */
export function renderJunit(report: Report, strict: boolean): string {
  const root = create({ version: "1.0", encoding: "UTF-8" }).ele("testsuites", { name: "acp-check" });
  const suite = root.ele("testsuite", { name: text(`acp-check ${report.agent?.name ?? ""}`.trim()) });
  const counts = { tests: report.rules.length + 1, failures: 0, errors: 0, skipped: 0 };
  for (const { id, outcome, reason = "" } of report.rules) {
    const testCase = suite.ele("testcase", { classname: `acp-check.${id.split("/")[0]}`, name: id, time: 0 });
    const findings = report.findings.filter(({ rule }) => rule === id);
    const failing = findings.find((finding) => failsRun(finding, strict));
    if (failing) {
      counts.failures++;
      testCase.ele("failure", { type: failing.severity, message: text(failing.message) }).txt(details(findings));
    } else if (findings.length > 0) testCase.ele("system-out").txt(details(findings));
    else if (outcome !== "passed") {
      counts.skipped++;
      testCase.ele("skipped", { message: text(`${outcome.replace("-", " ")}: ${reason}`) });
    }
  }
  const seconds = report.scenarios.reduce((sum, { durationMs }) => sum + durationMs, 0) / 1000;
  const run = suite.ele("testcase", { classname: "acp-check.run", name: "the run is conclusive", time: seconds });
  if (report.verdict === "inconclusive" || report.interrupted) {
    counts.errors++;
    run.ele("error", { type: "inconclusive", message: text(advice(report).join(" ")) });
  }
  for (const element of [root, suite]) element.att({ ...counts, time: seconds });
  return `${root.end({ prettyPrint: true })}\n`;
}
