import type { Cause, Finding, Report } from "../judge/results.js";
import { labelOf } from "../protocol/versions.js";

/** A cause with its findings at hand. The first is shown in full. */
export interface Block extends Omit<Cause, "findings"> {
  findings: [Finding, ...Finding[]];
}

/** What every format shows and counts, in order. */
export const blocksOf = ({ causes, findings }: Pick<Report, "causes" | "findings">): Block[] =>
  causes.map((cause) => ({ ...cause, findings: cause.findings.map((place) => findings[place]) as Block["findings"] }));

export const nameOf = ({ findings: [{ rule, protocolVersion }] }: Block): string => labelOf(rule, protocolVersion);

/** Tells a finding from the others of its block. */
export const tagOf = ({ rule, subject }: Finding, { findings: [first] }: Block): string =>
  `${rule === first.rule ? "" : `${rule} `}[${subject}]`;
