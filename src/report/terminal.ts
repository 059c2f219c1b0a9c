import type { ChalkInstance } from "chalk";
import type { Report } from "../judge/results.js";
import { counted, inert } from "../support/text.js";
import { clientTable } from "./clients.js";
import { renderExploration } from "./exploration.js";
import { nextSteps, type RenderOptions } from "./next-steps.js";
import { shortened, snapshotSentence } from "./snapshot.js";
import { advice, headline, previewNotes, verdictWord } from "./summary.js";
import { DETAILS, diffLines, renderFindings } from "./terminal-findings.js";
import { figureLines, gapsInBrief, gapsInFull, measurementTables, tableBlock } from "./terminal-tables.js";

const COLOURS = { pass: "green", fail: "red", inconclusive: "yellow" } as const;

/** Past this many lines, tables are folded and then blocks are shortened. */
const ROOM = 100;

/** What to do next, and the verdict, which is always the last line. */
export function renderVerdict(report: Report, paint: ChalkInstance, options?: RenderOptions): string[] {
  const { agent, verdict, scenarios } = report;
  const prompts = scenarios.reduce((sum, scenario) => sum + scenario.prompts, 0);
  const who = agent ? `${inert(`${agent.name} ${agent.version}`.trim())}: ` : "";
  const notices = advice(report);
  if (
    options?.kind === "lint" &&
    notices.some((notice) => / --(?!strict|update-baseline|update-snapshot)[a-z]/.test(notice))
  )
    notices.push("Those options belong to the run that made the traces, not to lint.");
  const steps = options ? nextSteps(report, options) : [];
  return [
    ...notices.flatMap((notice) => [`${paint.yellow("!")} ${inert(notice)}`, ""]),
    ...previewNotes(report).map((note) => paint.dim(note)),
    ...steps.map((step, index) => `${index === 0 ? paint.bold("Next") : "    "}  ${inert(step)}`),
    `${paint.bold[COLOURS[verdict]](verdictWord(report))}  ${who}${headline(report)}${prompts > 0 ? ` ${counted(prompts, "prompt")}.` : ""}`,
  ];
}

function snapshotLines(report: Report, paint: ChalkInstance, { verbose }: RenderOptions): string[] {
  const sentence = snapshotSentence(report);
  const diff = diffLines(shortened(report.snapshot?.diff, verbose ? Infinity : undefined), paint);
  return sentence ? [`${paint.bold("Snapshot")}  ${inert(sentence)}`, ...diff, ""] : [];
}

/** The most harmful comes first, and what to do last. Tables are open only where the user chose what to run. */
export function renderTerminal(
  report: Report,
  paint: ChalkInstance,
  options: RenderOptions = { kind: "part" },
): string[] {
  const tables = measurementTables(report, paint);
  const ending = [
    ...renderExploration(report, paint),
    ...snapshotLines(report, paint, options),
    ...(report.clients ? tableBlock(clientTable(report), paint) : []),
    ...renderVerdict(report, paint, options),
  ];
  if (options.verbose) {
    const findings = renderFindings(report, paint, "all");
    const figures = figureLines(report, paint).flatMap((line) => [line, ""]);
    return [...findings, ...tables.flatMap(({ open }) => open), ...figures, ...gapsInFull(report, paint), ...ending];
  }
  const gaps = [...figureLines(report, paint), ...gapsInBrief(report, paint)];
  const laidOut = (findings: string[], openTables: number): string[] => {
    const summaries = [...tables.slice(openTables).flatMap(({ folded }) => folded), ...gaps];
    const opened = tables.slice(0, openTables).flatMap(({ open }) => open);
    return [...findings, ...opened, ...summaries, ...(summaries.length > 0 ? [""] : []), ...ending];
  };
  const [usual = [], ...briefer] = DETAILS.slice(1).map((detail) => renderFindings(report, paint, detail));
  const layouts = [
    ...(options.isChosen ? tables : []).map((_, folded) => laidOut(usual, tables.length - folded)),
    ...[usual, ...briefer].map((findings) => laidOut(findings, 0)),
  ];
  return layouts.find(({ length }) => length <= ROOM) ?? (layouts.at(-1) as string[]);
}
