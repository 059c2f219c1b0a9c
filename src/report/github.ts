import { relative, sep } from "node:path";
import { failsRun } from "../judge/engine/policy.js";
import type { Report } from "../judge/results.js";
import { labelOf } from "../protocol/versions.js";
import { groupBy } from "../support/lists.js";
import { clip, inert } from "../support/text.js";
import { type Block, blocksOf } from "./blocks.js";
import { cancelMapTable } from "./cancel-map.js";
import { clientTable, onlyIn } from "./clients.js";
import { shortened, snapshotSentence } from "./snapshot.js";
import {
  advice,
  blockLines,
  byVersion,
  cancelTable,
  gapTables,
  headline,
  previewNotes,
  stopTable,
  type Table,
  verdictWord,
  whereSeen,
} from "./summary.js";

const data = (lines: string[]): string => lines.map((line) => inert(line).replaceAll("%", "%25")).join("%0A");
const property = (value: string): string => data([value]).replaceAll(":", "%3A").replaceAll(",", "%2C");

/** GitHub shows no more of one level for a step. */
const MOST_OF_A_LEVEL = 10;
/** The runner cuts a longer message without a word. */
const MOST_CHARACTERS = 4096;
/** GitHub drops a step's whole summary if it is larger. */
const MOST_SUMMARY_BYTES = 1024 * 1024;

/** All the lines if they fit in `room`, or else the first ones, and an ending that says how many were left out. */
function linesWithin(
  lines: string[],
  room: number,
  sizeOf: (text: string) => number,
  ending: (left: number) => string,
): string[] {
  if (sizeOf(lines.join("\n")) <= room) return lines;
  let used = sizeOf(ending(lines.length));
  if (used > room) return [];
  const kept = lines.findIndex((line) => {
    used += sizeOf(line) + 1;
    return used > room;
  });
  return [...lines.slice(0, kept), ending(lines.length - kept)];
}

/** Long lines are shortened before any line is left out. */
function messageOf(lines: string[]): string[] {
  const whole = lines.map(inert);
  const clipped = (length: number): string[] => whole.map((line) => clip(line, length));
  const length = [MOST_CHARACTERS, 1000, 300].find((most) => clipped(most).join("\n").length <= MOST_CHARACTERS);
  return linesWithin(
    clipped(length ?? 100),
    MOST_CHARACTERS,
    (text) => text.length,
    (left) => `… and ${left} more, in the job's summary`,
  );
}

interface Annotation {
  level: string;
  title: string;
  place?: string;
  lines: string[];
}

/** GitHub looks for a file from the top of the repository, whichever folder the step runs in. */
function fileIn(repository: string | undefined, file: string): string {
  const near = repository && relative(repository, file);
  return near && !near.startsWith("..") ? near.replaceAll(sep, "/") : file;
}

function annotationOf(block: Block, strict: boolean, repository: string | undefined): Annotation {
  const [{ rule, subject, location, protocolVersion, clients }] = block.findings;
  return {
    level: failsRun(block, strict) ? "error" : "warning",
    title: [labelOf(`${rule} [${subject}]`, protocolVersion), onlyIn({ clients }) ?? []].flat().join(", "),
    place: location && `,file=${property(fileIn(repository, location.file))},line=${location.line}`,
    lines: blockLines(block),
  };
}

/** The last that is shown stands for all the rest. */
function fitted(level: string, all: Annotation[]): Annotation[] {
  if (all.length <= MOST_OF_A_LEVEL) return all;
  const rest = all.slice(MOST_OF_A_LEVEL - 1);
  const lines = rest.map(({ title, lines: [message] }) => `${title}: ${message}`);
  return [
    ...all.slice(0, -rest.length),
    { level, title: `${rest.length} more, with fixes in the job's summary`, lines },
  ];
}

/** Workflow commands that show each cause of new findings on the run's page. */
export function annotations(report: Report, strict: boolean, repository?: string): string[] {
  const blocks = blocksOf(report).filter(({ known, severity }) => !known && severity !== "note");
  const level = report.verdict === "inconclusive" ? "error" : "notice";
  const all = [
    ...blocks.map((block) => annotationOf(block, strict, repository)),
    ...advice(report).map((notice) => ({ level, title: "acp-check", lines: [notice] })),
  ];
  return [...groupBy(all, (annotation) => annotation.level)]
    .flatMap(([ofGroup, group]) => fitted(ofGroup, group))
    .map(
      ({ level, title, place = "", lines }) => `::${level} title=${property(title)}${place}::${data(messageOf(lines))}`,
    );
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

/** No line of a diff can end its fence, since each starts with a sign or with a place, whose odd keys are quoted. */
const fenced = (sentence: string | undefined, diff: string[] = []): string[] => [
  ...(sentence ? [markdown(sentence), ""] : []),
  ...(diff.length > 0 ? ["```diff", ...shortened(diff).map(inert), "```", ""] : []),
];

/** `bytesBefore` is what the step has written to its summary already. */
export function stepSummary(report: Report, bytesBefore = 0): string {
  return linesWithin(
    summaryLines(report),
    MOST_SUMMARY_BYTES - bytesBefore,
    Buffer.byteLength,
    (left) =>
      `\nGitHub has no room for ${left} more lines. The reports of \`--html\` and \`--json\` hold everything.\n`,
  ).join("\n");
}

function summaryLines(report: Report): string[] {
  const rows = blocksOf(report).map(({ known, severity, harm = "", fix, findings }) => [
    known ? "known" : severity,
    [...new Set(findings.map(({ rule }) => rule))].join(", "),
    harm,
    whereSeen(findings[0]),
    [...new Set(findings.map(({ message }) => message))].join(" "),
    fix,
  ]);
  return [
    `## acp-check: ${verdictWord(report)}${report.agent ? ` for ${markdown(`${report.agent.name} ${report.agent.version}`)}` : ""}`,
    "",
    headline(report),
    "",
    ...advice(report).flatMap((notice) => [`> ${markdown(notice)}`, ""]),
    ...table(clientTable(report)),
    ...table({ title: "Findings", head: ["severity", "rules", "harm", "seen in", "what happened", "fix"], rows }),
    ...fenced(snapshotSentence(report), report.snapshot?.diff),
    ...report.findings.flatMap((finding) =>
      finding.diff ? fenced(`${whereSeen(finding)}: ${finding.message}`, finding.diff) : [],
    ),
    ...byVersion(report).flatMap(({ part, titled }) =>
      [stopTable(part), cancelTable(part), cancelMapTable(part)].flatMap((one) =>
        table({ ...one, title: titled(one.title) }),
      ),
    ),
    ...gapTables(report).flatMap(table),
    ...previewNotes(report),
    "",
  ];
}
