import type { ChalkInstance } from "chalk";
import type { Severity } from "../judge/engine/severity.js";
import type { Finding, Report } from "../judge/results.js";
import type { Excerpt } from "../session/types.js";
import { groupBy } from "../support/lists.js";
import { changedWords, inert, listed } from "../support/text.js";
import { type Block, blocksOf, nameOf, tagOf } from "./blocks.js";
import { onlyIn } from "./clients.js";
import { DIFF_ROOM, shortened } from "./snapshot.js";
import { ARROWS, sourceLabel, whereSeen } from "./summary.js";

/** From the most said to the least. Each keeps what happened, what to change and how to see it again. */
export const DETAILS = ["all", "usual", "warnings-brief", "errors-brief"] as const;
export type Detail = (typeof DETAILS)[number];

const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;
const OTHERS_LISTED = 6;
const OTHERS_LISTED_BRIEFLY = 2;
const KNOWN_LISTED = 5;
const LEAST_DIFF_ROOM = 6;

const isCut = (detail: Detail, from: Detail): boolean => DETAILS.indexOf(detail) >= DETAILS.indexOf(from);

export function excerptLine({ t, from, text }: Excerpt, paint: ChalkInstance): string {
  const line = `${ARROWS[from]} ${inert(text)}`;
  return `${paint.dim(`${Math.round(t)} ms`.padStart(9))}  ${from === "client" || from === "agent" ? line : paint.dim(line)}`;
}

const SIGN_COLOURS: Record<string, "red" | "green"> = { "-": "red", "+": "green" };

export const diffLines = (diff: string[], paint: ChalkInstance): string[] =>
  diff.map((line, index) => {
    const [before, changed, after] = changedWords(diff, index).map(inert);
    return `    ${paint[SIGN_COLOURS[line.charAt(0)] ?? "dim"](`${before}${paint.inverse(changed)}${after}`)}`;
  });

const tagsOf = (findings: Finding[], block: Block): string[] => findings.map((finding) => tagOf(finding, block));

const field = (name: string, text: string | undefined, paint: ChalkInstance): string[] =>
  text ? [`  ${paint.bold(name.padEnd(6))} ${inert(text)}`] : [];

export const severityWord = (severity: Severity, paint: ChalkInstance): string =>
  paint.bold[COLOURS[severity]](severity);

/** The block's other findings: a line for each thing that is said of them. */
function alsoLines(block: Block, most: number, paint: ChalkInstance): string[] {
  const [first, ...others] = block.findings;
  const groups = [...groupBy(others, ({ message }) => message)];
  const placed = (finding: Finding): string => `${tagOf(finding, block)} in ${whereSeen(finding)}`;
  const lines = groups.slice(0, groups.length > most ? most - 1 : most).map(([message, group]) => {
    const names = group.length > 2 ? tagsOf(group, block).join(" ") : group.map(placed).join(", ");
    return message === first.message ? names : `${names}: ${message}`;
  });
  const rest = groups.slice(lines.length).flatMap(([, group]) => group);
  if (rest.length > 0) lines.push(tagsOf(rest, block).join(" "));
  return lines.flatMap((line, index) => field(index === 0 ? "Also" : "", line, paint));
}

/** `head` goes before its rule, and `middle` after its evidence. */
function findingLines(
  finding: Finding,
  { head, middle, isBrief, diffRoom }: { head: string; middle: string[]; isBrief: boolean; diffRoom: number },
  paint: ChalkInstance,
): string[] {
  const { severity, rule, subject, message, evidence, stderr = [], source, rerun, rerunNeeds, reason } = finding;
  const ends = severity === "error" ? evidence.filter((_, index) => index === 0 || index === evidence.length - 1) : [];
  return [
    `${head}  ${paint.bold(rule)}  in ${inert(whereSeen(finding))}  ${paint.dim(inert(`[${subject}]`))}`,
    `  ${inert(message)}`,
    ...diffLines(shortened(finding.diff, diffRoom), paint),
    ...(isBrief ? ends : evidence).map((excerpt) => `  ${excerptLine(excerpt, paint)}`),
    ...(isBrief ? stderr.slice(-1) : stderr).map((line) => paint.dim(`     stderr  ${inert(line)}`)),
    ...middle,
    ...field("Reason", reason, paint),
    ...field(sourceLabel(finding), isBrief ? undefined : source, paint),
    ...field("Rerun", rerun, paint),
    ...field("", rerunNeeds, paint),
  ];
}

function blockLines(block: Block, detail: Detail, diffRoom: number, paint: ChalkInstance): string[] {
  const { severity, known, harm, fix, findings } = block;
  const [first, ...others] = findings;
  const isBrief = isCut(detail, severity === "error" ? "errors-brief" : "warnings-brief");
  const head = `${known ? paint.dim("known ") : ""}${severityWord(severity, paint)}`;
  const also = detail === "all" ? [] : alsoLines(block, isBrief ? OTHERS_LISTED_BRIEFLY : OTHERS_LISTED, paint);
  const middle = [...also, ...field("Harm", harm, paint), ...field("Fix", fix, paint)];
  const inFull = (other: Finding): string[] =>
    findingLines(other, { head: paint.bold("Also"), middle: [], isBrief, diffRoom }, paint).map((line) => `  ${line}`);
  return [
    ...findingLines(first, { head, middle, isBrief, diffRoom }, paint),
    ...(detail === "all" ? others.flatMap(inFull) : []),
    "",
  ];
}

function noteLine(block: Block, paint: ChalkInstance): string {
  const [{ message }, ...others] = block.findings;
  const [second] = others;
  // A subject alone does not say what to change, and there is room for one more message.
  const isTold = others.length === 1 && second?.message !== message;
  const also = !second ? "" : isTold ? ` Also: ${second.message}` : ` Also ${listed(tagsOf(others, block))}.`;
  const whose = onlyIn(block.findings[0]);
  return `${paint[COLOURS.note]("note")}  ${nameOf(block)}${whose ? `, ${whose}` : ""}  ${inert(message + also)} ${paint.dim(inert(block.fix))}`;
}

function knownLines(blocks: Block[], paint: ChalkInstance): string[] {
  if (blocks.length > KNOWN_LISTED) return [`${paint.dim("known")}  ${blocks.map(nameOf).join(", ")}`];
  return blocks.map((block) => {
    const reasons = new Set(block.findings.flatMap(({ reason }) => reason ?? []));
    return `${paint.dim("known")}  ${nameOf(block)}  ${inert([listed(tagsOf(block.findings, block)), ...reasons].join("  "))}`;
  });
}

/** One block for each cause. */
export function renderFindings(report: Report, paint: ChalkInstance, detail: Detail = "usual"): string[] {
  const blocks = blocksOf(report);
  if (detail === "all") return blocks.flatMap((block) => blockLines(block, detail, Infinity, paint));
  const diffs = report.findings.filter(({ diff }) => diff).length;
  const diffRoom = Math.max(LEAST_DIFF_ROOM, Math.floor(DIFF_ROOM / Math.max(1, diffs)));
  const fresh = blocks.filter(({ known }) => !known);
  // A finding in a file has no trace to look into, and its output has little else.
  const isLong = ({ severity, findings }: Block): boolean => severity !== "note" || findings[0].location !== undefined;
  const lines = [
    ...fresh.filter((block) => !isLong(block)).map((block) => noteLine(block, paint)),
    ...knownLines(
      blocks.filter(({ known }) => known),
      paint,
    ),
  ];
  return [
    ...fresh.filter(isLong).flatMap((block) => blockLines(block, detail, diffRoom, paint)),
    ...lines,
    ...(lines.length > 0 ? [""] : []),
  ];
}
