import type { ChalkInstance } from "chalk";
import type { Excerpt } from "../conversation/types.js";
import type { Finding, Report } from "../judge/results.js";
import { groupBy } from "../support/lists.js";
import { counted, inert } from "../support/text.js";
import { cancelMapTable, WRONG } from "./cancel-map.js";
import { renderExploration } from "./exploration.js";
import {
  ARROWS,
  advice,
  cancelTable,
  gapTables,
  headline,
  sourceLabel,
  stopTable,
  type Table,
  verdictWord,
  whereSeen,
} from "./summary.js";

const COLOURS = {
  error: "red",
  warning: "yellow",
  note: "cyan",
  pass: "green",
  fail: "red",
  inconclusive: "yellow",
} as const;
/** Past these, findings take a line each, then only a count. The JSON and HTML reports have them all. */
const IN_FULL_PER_RULE = 4;
const LISTED_PER_RULE = 10;
/** With more gaps than this, the run was narrow or did not get far, and only those in its core are listed. */
const MOST_GAPS_LISTED = 36;
const CORE_RULES = /cancel\/(stop-reason|latency)|turn\/max-tokens|desktop\/no-/;

export function excerptLine({ t, from, text }: Excerpt, paint: ChalkInstance): string {
  const line = `${ARROWS[from]} ${inert(text)}`;
  return `${paint.dim(`${Math.round(t)} ms`.padStart(9))}  ${from === "client" || from === "agent" ? line : paint.dim(line)}`;
}

function findingBlock(finding: Finding, paint: ChalkInstance): string[] {
  const { severity, rule, subject, message, evidence, stderr = [], fix, source, rerun, rerunNeeds } = finding;
  const field = (name: string, text: string | undefined): string[] =>
    text ? [`  ${paint.bold(name.padEnd(6))} ${inert(text)}`] : [];
  return [
    `${paint.bold[COLOURS[severity]](severity)}  ${paint.bold(rule)}  in ${inert(whereSeen(finding))}  ${paint.dim(inert(`[${subject}]`))}`,
    `  ${inert(message)}`,
    ...evidence.map((excerpt) => `  ${excerptLine(excerpt, paint)}`),
    ...stderr.map((line) => paint.dim(`     stderr  ${inert(line)}`)),
    ...field("Fix", fix),
    ...field(sourceLabel(finding), source),
    ...field("Rerun", rerun),
    ...field("", rerunNeeds),
    "",
  ];
}

function findingLine({ severity, rule, subject, message, known, reason }: Finding, paint: ChalkInstance): string {
  const label = known ? paint.dim("known") : paint[COLOURS[severity]](severity);
  return `${label}  ${rule}  ${inert(known ? `[${subject}]${reason ? `  ${reason}` : ""}` : message)}`;
}

/** `withNotes` shows notes in full, for output that has little else. */
export function renderFindings(findings: Finding[], paint: ChalkInstance, withNotes = false): string[] {
  const isBrief = ({ known, severity }: Finding): boolean => known === true || (severity === "note" && !withNotes);
  const shown = [
    ...groupBy(
      findings.filter((finding) => !isBrief(finding)),
      ({ severity, rule }) => severity + rule,
    ).values(),
  ].flatMap((group) => [
    ...group.slice(0, IN_FULL_PER_RULE).flatMap((finding) => findingBlock(finding, paint)),
    ...briefly(group.slice(IN_FULL_PER_RULE), paint),
  ]);
  return [...shown, ...briefly(findings.filter(isBrief), paint)];
}

function briefly(findings: Finding[], paint: ChalkInstance): string[] {
  const lines = [...groupBy(findings, ({ rule }) => rule)].flatMap(([rule, group]) => [
    ...group.slice(0, LISTED_PER_RULE).map((finding) => findingLine(finding, paint)),
    ...(group.length > LISTED_PER_RULE
      ? [`  and ${group.length - LISTED_PER_RULE} more of ${rule}; --json lists them`]
      : []),
  ]);
  return lines.length > 0 ? [...lines, ""] : [];
}

export function columns(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(inert));
  const width = (column: number): number =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0);
  const widths = (cells[0] ?? []).map((_, column) => width(column));
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

function tableBlock({ title, head, rows, footnote }: Table, paint: ChalkInstance): string[] {
  if (rows.length === 0) return [];
  const [heading, ...lines] = columns([head, ...rows]).map((line) => `  ${line}`);
  const painted = lines.map((line, index) => (rows[index]?.[0] === WRONG ? paint.bold.red(line) : line));
  return [
    paint.bold(title),
    paint.dim(heading),
    ...painted,
    ...(footnote ? [paint.dim(`  ${inert(footnote)}`)] : []),
    "",
  ];
}

function gapBlock({ title, rows }: Table, paint: ChalkInstance): string[] {
  const shown = rows.length > MOST_GAPS_LISTED ? rows.filter(([ids = ""]) => CORE_RULES.test(ids)) : rows;
  const lines = shown.map(([ids = "", reason = ""]) => {
    const all = ids.split(", ");
    return `  ${inert(all.length > 6 ? `${all.slice(0, 4).join(", ")} and ${all.length - 4} more` : ids)}${paint.dim(`: ${inert(reason)}`)}`;
  });
  const rest = shown.length > 0 ? "and more" : "too many to list";
  if (shown.length < rows.length) lines.push(paint.dim(`  ${rest}; --json and --html give each with its reason`));
  return rows.length > 0 ? [paint.bold(title), ...lines, ""] : [];
}

export function renderVerdict(report: Report, paint: ChalkInstance): string[] {
  const { agent, verdict, scenarios } = report;
  const prompts = scenarios.reduce((sum, scenario) => sum + scenario.prompts, 0);
  const who = agent ? `${inert(`${agent.name} ${agent.version}`.trim())}: ` : "";
  return [
    ...advice(report).flatMap((notice) => [`${paint.yellow("!")} ${inert(notice)}`, ""]),
    `${paint.bold[COLOURS[verdict]](verdictWord(report))}  ${who}${headline(report)}${prompts > 0 ? ` ${counted(prompts, "prompt")}.` : ""}`,
  ];
}

/** The gaps come first and the verdict last, so that what matters most is nearest the prompt. */
export function renderTerminal(report: Report, paint: ChalkInstance): string[] {
  return [
    ...gapTables(report).flatMap((table) => gapBlock(table, paint)),
    ...renderFindings(
      report.findings,
      paint,
      report.findings.some(({ location }) => location),
    ),
    ...tableBlock(stopTable(report), paint),
    ...tableBlock(cancelTable(report), paint),
    ...tableBlock(cancelMapTable(report), paint),
    ...renderExploration(report, paint),
    ...renderVerdict(report, paint),
  ];
}
