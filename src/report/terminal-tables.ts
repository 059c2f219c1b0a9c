import type { ChalkInstance } from "chalk";
import { isTrial } from "../judge/measurements.js";
import type { Report } from "../judge/results.js";
import { counted, inert, listed, showTime } from "../support/text.js";
import { cancelMapTable, WRONG } from "./cancel-map.js";
import {
  appetiteLine,
  byVersion,
  cacheLines,
  cancelTable,
  gapTables,
  median,
  rulesInPlay,
  stopTable,
  type Table,
} from "./summary.js";

/** A table, and the line that stands for it where there is no room. */
export interface Foldable {
  open: string[];
  folded: string[];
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

export function tableBlock({ title, head, rows, footnote }: Table, paint: ChalkInstance): string[] {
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

const summaryLine = (label: string, text: string, paint: ChalkInstance): string =>
  `${paint.bold(label.padEnd(14))} ${inert(text)}`;

function stopSummary({ stopReasons }: Report): string {
  const [right, unjudged] = [
    stopReasons.filter((row) => row.right),
    stopReasons.filter((row) => !row.right && row.unjudged),
  ];
  const wrong = stopReasons.length - right.length - unjudged.length;
  return `${right.length} right, ${wrong} wrong${unjudged.length > 0 ? `, ${unjudged.length} not judged` : ""}`;
}

function cancelSummary({ cancellations, cancelBudgetMs }: Report): string {
  const trials = cancellations.filter(isTrial);
  const times = trials.flatMap(({ latencyMs }) => latencyMs ?? []);
  const right = trials.filter(({ outcome }) => outcome === "cancelled");
  const forced = trials.filter(({ outcome, latencyMs }) => latencyMs === null && outcome !== "unanswered").length;
  const unanswered = trials.length - times.length - forced;
  return [
    `${right.length} of ${trials.length} answered "cancelled"${right.some(({ errorCode }) => errorCode) ? " or error -32800" : ""}`,
    unanswered > 0 && `${unanswered} not at all`,
    forced > 0 && `${forced} only after acp-check had ended the work`,
    times.length > 0 &&
      `${times.length < trials.length ? "of the rest, " : ""}median ${showTime(median(times))}, most ${showTime(Math.max(...times))}, budget ${showTime(cancelBudgetMs)}`,
  ]
    .filter(Boolean)
    .join("; ");
}

function mapSummary({ cancelMap }: Report): string {
  const tried = cancelMap?.points.filter(({ outcome }) => outcome) ?? [];
  const wrong = tried.filter(({ outcome }) => outcome === "wrong" || outcome === "unanswered");
  const slow = tried.filter(({ outcome, overBudget }) => outcome === "cancelled" && overBudget).length;
  const parts = [...new Set(wrong.flatMap(({ moment }) => moment ?? []))];
  return `${counted(tried.length, "point")} of one turn tried: ${counted(wrong.length, "wrong answer")}${parts.length > 0 ? ` (${listed(parts)})` : ""}${slow > 0 ? `, ${slow} slow` : ""}`;
}

/** In the order in which they are worth their room. */
export function measurementTables(report: Report, paint: ChalkInstance): Foldable[] {
  const kinds = [
    [stopTable, "Stop reasons", stopSummary],
    [cancelTable, "Cancels", cancelSummary],
    [cancelMapTable, "Cancel map", mapSummary],
  ] as const;
  return kinds.flatMap(([tableOf, label, summary]) =>
    byVersion(report).flatMap(({ part, titled }) => {
      const table = tableOf(part);
      if (table.rows.length === 0) return [];
      return {
        open: tableBlock({ ...table, title: titled(table.title) }, paint),
        folded: [summaryLine(titled(label), summary(part), paint)],
      };
    }),
  );
}

/** The measurements that have no table. */
export function figureLines(report: Report, paint: ChalkInstance): string[] {
  const line = appetiteLine(report);
  return [
    ...cacheLines(report).map(({ title, text }) => summaryLine(title, text, paint)),
    ...(line ? [summaryLine("The agent took", line, paint)] : []),
  ];
}

export function gapsInFull(report: Report, paint: ChalkInstance): string[] {
  const inapplicable = report.scenarios.filter(({ status }) => status === "not-applicable");
  const tables = [
    ...gapTables(report),
    { title: "Scenarios not applicable", rows: inapplicable.map(({ id, reason = "" }) => [id, reason]) },
  ];
  return tables.flatMap(({ title, rows }) =>
    rows.length > 0
      ? [
          paint.bold(title),
          ...rows.map(([ids = "", reason = ""]) => `  ${inert(ids)}${paint.dim(`: ${inert(reason)}`)}`),
          "",
        ]
      : [],
  );
}

const SKIPS_LISTED = 4;

/** A scenario that could not do its work says why. Rules take a line for each outcome. */
export function gapsInBrief(report: Report, paint: ChalkInstance): string[] {
  const skips = gapTables(report)[0]?.rows ?? [];
  const idsOf = (wanted: string): string[] =>
    rulesInPlay(report)
      .filter(({ outcome }) => outcome === wanted)
      .map(({ id }) => id);
  const [unexercised, inapplicable] = [idsOf("not-exercised"), idsOf("not-applicable")];
  const skipLines = skips.slice(0, SKIPS_LISTED).map(([ids = "", reason]) => `${listed(ids.split(", "))}: ${reason}`);
  if (skips.length > SKIPS_LISTED) skipLines.push(`and ${counted(skips.length - SKIPS_LISTED, "more reason")}`);
  const ofRules = (label: string, ids: string[]): string[] =>
    ids.length > 0 ? [summaryLine(label, `${counted(ids.length, "rule")}: ${listed(ids)}`, paint)] : [];
  // A scenario that was asked for, and does not apply, is all that its run has to say.
  const [only, ...others] = report.scenarios;
  const isMoot = only?.status === "not-applicable" && others.every(({ status }) => status === only.status);
  if (isMoot)
    return [summaryLine("Not applicable", `${listed(report.scenarios.map(({ id }) => id))}: ${only.reason}`, paint)];
  return [
    ...skipLines.map((line, index) => summaryLine(index === 0 ? "Not run fully" : "", line, paint)),
    ...ofRules("Not exercised", unexercised),
    ...ofRules("Not applicable", inapplicable),
  ];
}
