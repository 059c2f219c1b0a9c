import { existsSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { titlesOf } from "../../client/profiles/index.js";
import type { ClientName } from "../../client/profiles/names.js";
import { clientOf, clientsAmong } from "../../judge/clients.js";
import type { Policy } from "../../judge/engine/policy.js";
import type { Rule } from "../../judge/engine/rule.js";
import type { TraceResult } from "../../judge/engine/trace-result.js";
import type { Report, SnapshotResult } from "../../judge/results.js";
import { blocksOfChanges } from "../../judge/snapshot/blocks.js";
import { type Comparison, compare } from "../../judge/snapshot/compare.js";
import { notCompared, withFindings } from "../../judge/snapshot/findings.js";
import { snapshotText } from "../../judge/snapshot/text.js";
import { CLIENTS, factsAt, identityOf, rootOf } from "../../judge/snapshot/tree.js";
import { reportOf } from "../../judge/verdict.js";
import { SYSTEM } from "../../machine/system/index.js";
import { UsageError } from "../../support/errors.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { counted, lineFor, listed } from "../../support/text.js";
import { checkWritable, writeWhole } from "../../support/whole-file.js";
import type { Redactor } from "../../trace/redaction/redact.js";
import type { LintOptions } from "../options.js";
import { readSnapshot, type StoredSnapshot } from "./read.js";

/** The file that a run is compared with, or writes. It is read and checked at once, so that no run is wasted. */
export class Snapshot {
  private readonly file: string;
  private readonly stored: StoredSnapshot | undefined;

  constructor(
    path: string,
    private readonly options: LintOptions & Pick<Policy, "shard">,
  ) {
    const near = relative(".", path);
    this.file = isAbsolute(path) && near !== "" && !near.startsWith("..") ? near : path;
    if (path === "-") throw new UsageError("A snapshot is a file to commit, so it cannot go to stdout.");
    if (options.updateSnapshot) checkWritable(this.file, "the snapshot");
    this.stored = this.read();
    if (this.stored || options.updateSnapshot) return;
    throw new UsageError(
      `${existsSync(path) ? `The snapshot ${this.file} is empty` : `There is no snapshot at ${this.file}`}. To write it, ${options.snapshotWords ? "add --update-snapshot" : 'set "updateSnapshot"'}.`,
    );
  }

  /** These traces, which may be one of a run's or all, with the findings that they show. A file to be written has none. */
  judged(traces: TraceResult[], redactor: Redactor): TraceResult[] {
    return this.judgedBy(this.compared(traces, redactor), traces, redactor);
  }

  /** The report of a whole run. Writes the file, if that was asked for. */
  report(traces: TraceResult[], rules: readonly Rule[], redactor: Redactor): Report {
    const comparison = this.compared(traces, redactor);
    const report = reportOf(this.judgedBy(comparison, traces, redactor), rules, this.options);
    const { facts, changes, unjudged } = comparison;
    // A run that looks whole must not pass in silence what it cannot judge.
    if (
      unjudged.members > 0 &&
      unjudged.conversations.length > 0 &&
      report.conclusive &&
      traces.some(({ header }) => header?.existing) &&
      !this.options.shard
    )
      report.notices.push(
        `This run did not see ${counted(unjudged.members, "line")} of ${this.file}, and cannot tell whether that is a loss, since it did not play ${listed(unjudged.conversations)} to the end. Run those too, or delete the file and write it anew.`,
      );
    const strangers = clientsAmong(traces).filter((client) => this.lacks(client));
    if (strangers.length > 0)
      report.notices.push(
        `${this.file} holds nothing for ${listed(titlesOf(strangers))}, so nothing was compared there. --update-snapshot adds it.`,
      );
    if (report.verdict === "inconclusive" && !report.interrupted && facts === 0 && !this.options.updateSnapshot)
      report.notices.push(
        `The agent could be checked when ${this.file} was written. If its set-up is as it was then, look at what has changed in the agent since.`,
      );
    const outcome = changes.length > 0 ? "changed" : facts > 0 ? "same" : "unseen";
    const result = this.options.updateSnapshot ? this.update(traces, report, redactor) : { outcome };
    report.snapshot = { file: this.file, facts, ...(result as Pick<SnapshotResult, "outcome">) };
    return report;
  }

  /** A file that was written without a client says nothing of it. */
  private lacks(client: ClientName): boolean {
    const { stored, options } = this;
    if (options.updateSnapshot || !stored) return false;
    if (client !== "desktop") return factsAt(stored.facts, rootOf({ client, version: 1 })) === undefined;
    return Object.keys(stored.facts).join() === CLIENTS;
  }

  private read(): StoredSnapshot | undefined {
    return existsSync(this.file) ? readSnapshot(this.file) : undefined;
  }

  /** A secret of this run's may have been none where the file was written, so it goes from both sides. */
  private compared(traces: TraceResult[], redactor: Redactor, stored = this.stored): Comparison {
    const known = traces.filter((trace) => !this.lacks(clientOf(trace)));
    return compare(redactor.facts(stored?.facts ?? {}), known, (facts) => redactor.facts(facts));
  }

  private judgedBy(comparison: Comparison, traces: TraceResult[], redactor: Redactor): TraceResult[] {
    const { file, stored, options } = this;
    if (options.updateSnapshot || !stored) return notCompared(traces, "the snapshot was to be written, not compared");
    const { naming = [], repeating, accepting } = options.snapshotWords ?? {};
    const line = (words: string[]): string => lineFor(SYSTEM.name, redactor.words(words));
    return withFindings(traces, comparison, options, {
      file,
      lineOf: stored.lineOf,
      naming,
      repeating: repeating && line(repeating),
      accepting: accepting ? `with: ${line(accepting)}` : 'with "updateSnapshot".',
    });
  }

  private update(traces: TraceResult[], report: Report, redactor: Redactor): Pick<SnapshotResult, "outcome" | "diff"> {
    // Another run may have written its part of the file meanwhile, or another file may have come there.
    const stored = this.read();
    const { updated, changes, facts } = this.compared(traces, redactor, stored);
    const text = snapshotText(updated);
    const hindrance = [
      report.interrupted && "the run was interrupted",
      report.bailed && "--bail stopped the run early",
      !report.conclusive && "the run did not see enough of the agent",
      facts === 0 && changes.length === 0 && "the run saw no fact that a snapshot holds",
      Buffer.byteLength(text) > LIMITS.snapshotFileBytes &&
        `it would be larger than the limit of ${showBytes(LIMITS.snapshotFileBytes)}`,
    ].find(Boolean);
    if (hindrance) {
      report.notices.push(`The snapshot ${this.file} was ${stored ? "left as it was" : "not written"}: ${hindrance}.`);
      if (report.verdict === "pass") Object.assign(report, { verdict: "inconclusive", conclusive: false });
      return { outcome: "kept" };
    }
    if (stored && identityOf(stored.facts) === identityOf(updated)) return { outcome: "same" };
    writeWhole(this.file, text);
    if (changes.some(({ nearest }) => nearest !== undefined))
      report.notices.push(
        `Only a run of all its conversations can drop from ${this.file} the lines that the new ones replace. Update it from one too.`,
      );
    const blocks = stored && blocksOfChanges(changes);
    return { outcome: "written", diff: blocks?.flatMap(({ subject, diff }) => [`# ${subject}`, ...diff]) };
  }
}
