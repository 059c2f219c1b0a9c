import { failsRun } from "../judge/policy.js";
import type { Report } from "../judge/results.js";
import { inert } from "../support/text.js";
import { cancelMapTable } from "./cancel-map.js";
import {
  advice,
  cancelTable,
  findingLines,
  gapTables,
  headline,
  stopTable,
  type Table,
  verdictWord,
  whereSeen,
} from "./summary.js";

const data = (lines: string[]): string => lines.map((line) => inert(line).replaceAll("%", "%25")).join("%0A");
const property = (value: string): string => data([value]).replaceAll(":", "%3A").replaceAll(",", "%2C");

/** Workflow commands that show each new finding on the run's page. */
export function annotations(report: Report, strict: boolean): string[] {
  const findings = report.findings.filter(({ known, severity }) => !known && severity !== "note");
  return [
    ...findings.map((finding) => {
      const { rule, subject, location } = finding;
      const place = location ? `,file=${property(location.file)},line=${location.line}` : "";
      return `::${failsRun(finding, strict) ? "error" : "warning"} title=${property(`${rule} [${subject}]`)}${place}::${data(findingLines(finding))}`;
    }),
    ...advice(report).map(
      (notice) => `::${report.verdict === "inconclusive" ? "error" : "notice"} title=acp-check::${data([notice])}`,
    ),
  ];
}

/** Escapes every character that Markdown or HTML could act on, and breaks what GitHub would link by itself. */
const markdown = (text: string): string =>
  inert(text)
    .replace(/[\\`*_{}[\]()<>#+!|~&$]/g, "\\$&")
    .replace(/@|:(?=\/\/|\w+:)|(?<=www)\./gi, "$&<!-- -->");

function table({ title, head, rows }: Table): string[] {
  const row = (cells: string[]): string => `| ${cells.map(markdown).join(" | ")} |`;
  return rows.length === 0 ? [] : [`### ${title}`, "", row(head), row(head.map(() => "---")), ...rows.map(row), ""];
}

export function stepSummary(report: Report): string {
  const findings = report.findings.map((finding) => [
    finding.known ? "known" : finding.severity,
    finding.rule,
    whereSeen(finding),
    finding.message,
    finding.fix,
  ]);
  return [
    `## acp-check: ${verdictWord(report)}${report.agent ? ` for ${markdown(`${report.agent.name} ${report.agent.version}`)}` : ""}`,
    "",
    headline(report),
    "",
    ...advice(report).flatMap((notice) => [`> ${markdown(notice)}`, ""]),
    ...table({ title: "Findings", head: ["severity", "rule", "seen in", "what happened", "fix"], rows: findings }),
    ...[stopTable(report), cancelTable(report), cancelMapTable(report), ...gapTables(report)].flatMap(table),
    "",
  ].join("\n");
}
