import type { ChalkInstance } from "chalk";
import type { Finding } from "../judge/results.js";
import { labelOf } from "../protocol/versions.js";
import type { Excerpt } from "../session/types.js";
import { groupBy } from "../support/lists.js";
import { inert, listed } from "../support/text.js";
import { type Cause, causesOf } from "./causes.js";
import { ARROWS, sourceLabel, whereSeen } from "./summary.js";

/** From the most said to the least. Each keeps what happened and what to change. */
export const DETAILS = ["all", "usual", "warnings-brief", "notes-brief", "errors-brief"] as const;
export type Detail = (typeof DETAILS)[number];

const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;
const OTHERS_LISTED = 6;
const OTHERS_LISTED_BRIEFLY = 2;
const KNOWN_LISTED = 5;

const isCut = (detail: Detail, from: Detail): boolean => DETAILS.indexOf(detail) >= DETAILS.indexOf(from);

export function excerptLine({ t, from, text }: Excerpt, paint: ChalkInstance): string {
  const line = `${ARROWS[from]} ${inert(text)}`;
  return `${paint.dim(`${Math.round(t)} ms`.padStart(9))}  ${from === "client" || from === "agent" ? line : paint.dim(line)}`;
}

const subjectsOf = (findings: Finding[]): string[] => findings.map(({ subject }) => `[${subject}]`);

const field = (name: string, text: string | undefined, paint: ChalkInstance): string[] =>
  text ? [`  ${paint.bold(name.padEnd(6))} ${inert(text)}`] : [];

/** The cause's other findings: a line for each thing that is said of them. */
function alsoLines([first, ...others]: Cause, most: number, paint: ChalkInstance): string[] {
  const groups = [...groupBy(others, ({ message }) => message).values()] as Cause[];
  const placed = (finding: Finding): string => `[${finding.subject}] in ${whereSeen(finding)}`;
  const lines = groups.slice(0, groups.length > most ? most - 1 : most).map((group) => {
    const [{ message }] = group;
    return `${group.length > 2 ? subjectsOf(group).join(" ") : group.map(placed).join(", ")}${message === first.message ? "" : `: ${message}`}`;
  });
  const rest = groups.slice(lines.length).flat();
  if (rest.length > 0) lines.push(subjectsOf(rest).join(" "));
  return lines.flatMap((line, index) => field(index === 0 ? "Also" : "", line, paint));
}

function block(cause: Cause, isBrief: boolean, paint: ChalkInstance): string[] {
  const [finding] = cause;
  const {
    severity,
    rule,
    subject,
    message,
    evidence,
    stderr = [],
    fix,
    source,
    rerun,
    rerunNeeds,
    known,
    reason,
  } = finding;
  const shown = isBrief
    ? severity === "error"
      ? evidence.filter((_, index) => index === 0 || index === evidence.length - 1)
      : []
    : evidence;
  return [
    `${known ? paint.dim("known ") : ""}${paint.bold[COLOURS[severity]](severity)}  ${paint.bold(rule)}  in ${inert(whereSeen(finding))}  ${paint.dim(inert(`[${subject}]`))}`,
    `  ${inert(message)}`,
    ...shown.map((excerpt) => `  ${excerptLine(excerpt, paint)}`),
    ...(isBrief ? stderr.slice(-1) : stderr).map((line) => paint.dim(`     stderr  ${inert(line)}`)),
    ...alsoLines(cause, isBrief ? OTHERS_LISTED_BRIEFLY : OTHERS_LISTED, paint),
    ...field("Fix", fix, paint),
    ...field("Reason", reason, paint),
    ...field(sourceLabel(finding), isBrief ? undefined : source, paint),
    ...field("Rerun", rerun, paint),
    ...field("", isBrief && severity !== "error" ? undefined : rerunNeeds, paint),
    "",
  ];
}

function noteLines(
  [{ rule, message, fix, protocolVersion }, ...others]: Cause,
  isBrief: boolean,
  paint: ChalkInstance,
): string[] {
  const also = others.length > 0 ? ` Also ${listed(subjectsOf(others))}.` : "";
  const line = `${paint[COLOURS.note]("note")}  ${labelOf(rule, protocolVersion)}  ${inert(message + also)}`;
  return isBrief ? [`${line} ${paint.dim(inert(fix))}`] : [line, ...field("Fix", fix, paint)];
}

function knownLines(findings: Finding[], paint: ChalkInstance): string[] {
  const byRule = [...groupBy(findings, ({ rule }) => rule)];
  if (byRule.length > KNOWN_LISTED) return [`${paint.dim("known")}  ${byRule.map(([rule]) => rule).join(", ")}`];
  return byRule.map(([rule, group]) => {
    const reasons = [...new Set(group.flatMap(({ reason }) => reason ?? []))];
    return `${paint.dim("known")}  ${rule}  ${inert([listed(subjectsOf(group)), ...reasons].join("  "))}`;
  });
}

/** One block for each cause. */
export function renderFindings(findings: Finding[], paint: ChalkInstance, detail: Detail = "usual"): string[] {
  const causes = causesOf(findings);
  if (detail === "all") return causes.flat().flatMap((finding) => block([finding], false, paint));
  const fresh = causes.filter(([{ known }]) => !known);
  // A finding in a file has no trace to look into, and its output has little else.
  const isBlock = ([{ severity, location }]: Cause): boolean => severity !== "note" || location !== undefined;
  const briefFrom = ([{ severity }]: Cause): Detail => (severity === "error" ? "errors-brief" : "warnings-brief");
  const lines = [
    ...fresh
      .filter((cause) => !isBlock(cause))
      .flatMap((cause) => noteLines(cause, isCut(detail, "notes-brief"), paint)),
    ...knownLines(
      findings.filter(({ known }) => known),
      paint,
    ),
  ];
  return [
    ...fresh.filter(isBlock).flatMap((cause) => block(cause, isCut(detail, briefFrom(cause)), paint)),
    ...lines,
    ...(lines.length > 0 ? [""] : []),
  ];
}
