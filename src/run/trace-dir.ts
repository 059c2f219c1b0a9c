import { accessSync, closeSync, constants, lstatSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { asClient } from "../client/profiles/names.js";
import { reasonToKeep } from "../support/earlier-output.js";
import { reasonOf, UsageError } from "../support/errors.js";
import type { TraceEvent, TraceHeader } from "../trace/events.js";
import { TraceWriter } from "../trace/write.js";

export function prepareTraceDir(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new UsageError(`Cannot write traces to ${folder}: ${reasonOf(error)}.`);
  }
}

/** Where a scenario's trace goes. It is refused if anything but an earlier run's trace is there. */
export function tracePath(
  folder: string,
  {
    scenario = "",
    client,
    protocolVersion: version = 1,
    shard,
  }: Pick<TraceHeader, "scenario" | "client" | "protocolVersion" | "shard">,
): string {
  // All shards' traces may be put into one folder.
  const endings = [version > 1 && `v${version}`, shard?.repeats && `shard-${shard.index}`, "ndjson"];
  const path = join(folder, [asClient(scenario, client).replaceAll("/", "."), ...endings].filter(Boolean).join("."));
  let reason: string | undefined;
  try {
    const existing = lstatSync(path, { throwIfNoEntry: false });
    if (existing) reason = existing.isFile() ? reasonToKeep(path, "trace") : "a folder or a link is in the way";
  } catch (error) {
    reason = reasonOf(error);
  }
  if (!reason) return path;
  throw new UsageError(`Cannot write a trace to ${path}: ${reason}. Move it, or give --trace-dir another folder.`);
}

/** One scenario's trace in the user's folder. Trouble with the disk ends the file, never the run. */
export class TraceFile {
  private writer: TraceWriter | undefined;

  constructor(
    private readonly folder: string,
    header: TraceHeader,
    private readonly onTrouble: (notice: string) => void,
  ) {
    const path = tracePath(folder, header);
    // A file that is put in place whole is never shared with another run that writes to the same folder.
    const draft = `${path}.${header.run}.tmp`;
    this.attempt(() => {
      const descriptor = openSync(draft, "wx");
      try {
        const writer = new TraceWriter(descriptor, header);
        renameSync(draft, path);
        this.writer = writer;
      } catch (error) {
        closeSync(descriptor);
        rmSync(draft, { force: true });
        throw error;
      }
    });
  }

  get full(): boolean {
    return this.writer?.full === true;
  }

  write(event: TraceEvent): void {
    this.attempt(() => this.writer?.write(event));
  }

  close(): void {
    const { writer } = this;
    this.writer = undefined;
    this.attempt(() => writer?.close());
  }

  private attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.onTrouble(
        `The traces in ${this.folder} are incomplete: ${reasonOf(error)}. The verdict does not depend on them.`,
      );
      if (this.writer) this.close();
    }
  }
}
