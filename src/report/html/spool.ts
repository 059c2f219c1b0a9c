import { closeSync, readSync, writeFileSync } from "node:fs";
import type { TraceResult } from "../../judge/engine/trace-result.js";
import type { Finding, ScenarioResult } from "../../judge/results.js";
import { labelOf } from "../../protocol/versions.js";
import { namelessFile } from "../../support/disk.js";
import { reasonOf } from "../../support/errors.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import type { TraceEvent, TraceHeader } from "../../trace/events.js";
import type { Redactor } from "../../trace/redaction/redact.js";
import { weightOf } from "./allowance.js";

/** Small enough that writing it out does not show in a cancel's latency. */
const PENDING_CHARACTERS = 1_000_000;
const LATEST_CHARACTERS = 1_000_000;

/** The events of one conversation. */
export interface EventLog {
  header: TraceHeader | undefined;
  redactor: Redactor;
  /** About how many characters they would take in the page. */
  weight: number;
  blocks: { position: number; bytes: number }[];
  pending: string[];
  /** Once the spool has stopped, only the latest events are kept, in memory. `lost` came before those. */
  latest: { line: string; weight: number }[];
  latestCharacters: number;
  lost: number;
  /** The faults that were found in it, each by itself. Their words may still hold secrets. */
  occurrences: Finding[];
}

/** Keeps every event of a run, on disk, since only the report says which of them the page must have. */
export class EventSpool {
  /** Why it has stopped writing. */
  trouble: string | undefined;
  private readonly logs = new Map<string, EventLog>();
  private readonly unwritten = new Set<EventLog>();
  private pendingCharacters = 0;
  private descriptor: number | undefined;
  private writtenBytes = 0;

  began(scenario: string, header: TraceHeader | undefined, redactor: Redactor): void {
    this.logs.set(scenario, {
      header,
      redactor,
      weight: 0,
      blocks: [],
      pending: [],
      latest: [],
      latestCharacters: 0,
      lost: 0,
      occurrences: [],
    });
  }

  event(scenario: string, event: TraceEvent): void {
    const log = this.logs.get(scenario);
    if (!log) return;
    const line = JSON.stringify(event);
    const weight = weightOf(event, line.length);
    log.weight += weight;
    if (this.trouble) {
      keepLatest(log, line, weight);
      return;
    }
    log.pending.push(line);
    this.unwritten.add(log);
    this.pendingCharacters += line.length;
    if (this.pendingCharacters > PENDING_CHARACTERS) this.flush();
  }

  finished({ scenario, byRule }: TraceResult): void {
    const log = this.logOf(scenario);
    if (log) log.occurrences = byRule.flatMap(({ occurrences = [] }) => occurrences);
  }

  /** A recording is kept under its path, whatever version it turns out to have. */
  logOf({ id, protocolVersion }: ScenarioResult): EventLog | undefined {
    return this.logs.get(labelOf(id, protocolVersion)) ?? this.logs.get(id);
  }

  /** Gives each event that is there, with its number in the trace. */
  *read({ blocks, pending, latest, lost }: EventLog): Generator<{ number: number; event: TraceEvent; weight: number }> {
    let number = 0;
    for (const block of [...blocks, undefined]) {
      for (const line of block ? this.linesIn(block) : pending) {
        const event: TraceEvent = JSON.parse(line);
        yield { number: ++number, event, weight: weightOf(event, line.length) };
      }
    }
    for (const { line, weight } of latest) yield { number: ++number + lost, event: JSON.parse(line), weight };
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private linesIn({ position, bytes }: EventLog["blocks"][number]): string[] {
    const buffer = Buffer.allocUnsafe(bytes);
    readSync(this.descriptor as number, buffer, { position });
    return buffer.toString().split("\n");
  }

  private flush(): void {
    try {
      this.descriptor ??= namelessFile();
      for (const log of this.unwritten) {
        const block = Buffer.from(log.pending.join("\n"));
        writeFileSync(this.descriptor, block);
        log.blocks.push({ position: this.writtenBytes, bytes: block.length });
        log.pending = [];
        this.writtenBytes += block.length;
      }
    } catch (error) {
      // The verdict needs none of this, so the run goes on.
      this.trouble = `a temporary file could not be written (${reasonOf(error)})`;
    }
    this.unwritten.clear();
    this.pendingCharacters = 0;
    if (this.writtenBytes >= LIMITS.traceBytes)
      this.trouble = `the run's events came to ${showBytes(LIMITS.traceBytes)}`;
  }
}

function keepLatest(log: EventLog, line: string, weight: number): void {
  log.latest.push({ line, weight });
  log.latestCharacters += line.length;
  while (log.latestCharacters > LATEST_CHARACTERS) {
    const oldest = log.latest.shift() as EventLog["latest"][number];
    log.latestCharacters -= oldest.line.length;
    log.weight -= oldest.weight;
    log.lost++;
  }
}
