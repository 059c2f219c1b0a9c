import type { ChalkInstance } from "chalk";
import { causesOf } from "../judge/engine/causes.js";
import type { Finding } from "../judge/results.js";
import { labelOf } from "../protocol/versions.js";
import { inert } from "../support/text.js";
import { blocksOf } from "./blocks.js";
import { severityWord } from "./terminal-findings.js";

/**
 * Tells of each new error or warning in one line, while the run goes on. It quotes nothing of the agent's, since a later
 * scenario may yet show that to be a secret.
 */
export class EarlyFindings {
  /** One finding of each cause that was told. */
  private readonly told: Finding[] = [];

  constructor(private readonly paint: ChalkInstance) {}

  linesFor(found: Finding[]): string[] {
    const earlier = new Set(this.told);
    const findings = [...earlier, ...found.filter(({ known, severity }) => !known && severity !== "note")];
    const news = blocksOf({ findings, causes: causesOf(findings) }).filter(
      (block) => !block.findings.some((finding) => earlier.has(finding)),
    );
    const lines = news.map(({ severity, harm, findings: [first] }) => {
      this.told.push(first);
      const where = labelOf(first.scenarios[0] ?? "", first.protocolVersion);
      return `found ${severityWord(severity, this.paint)}  ${first.rule}  ${inert(`in ${where}${harm ? `: ${harm}` : ""}`)}`;
    });
    return [...new Set(lines)];
  }
}
