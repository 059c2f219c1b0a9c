import { accessSync, closeSync, constants, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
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

/** One scenario's trace in the user's folder. Trouble with the disk ends the file, never the run. */
export class TraceFile {
  private writer: TraceWriter | undefined;

  constructor(
    private readonly folder: string,
    header: TraceHeader,
    private readonly onTrouble: (notice: string) => void,
  ) {
    const path = join(
      folder,
      `${header.scenario?.replaceAll("/", ".")}${header.protocolVersion ? `.v${header.protocolVersion}` : ""}.ndjson`,
    );
    // A file that is put in place whole is never shared with another run that writes to the same folder.
    const draft = `${path}.${header.run}.tmp`;
    this.attempt(() => {
      const descriptor = openSync(draft, "wx");
      try {
        renameSync(draft, path);
        this.writer = new TraceWriter(descriptor, header);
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
