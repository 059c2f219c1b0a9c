import { UsageError } from "../../support/errors.js";
import type { LintOptions } from "../options.js";
import type { Snapshot } from "./snapshot.js";

/** The run's snapshot, if it has one. What reads and compares it is loaded only then, since start-up time counts. */
export async function snapshotFor(options: LintOptions): Promise<Snapshot | undefined> {
  if (options.snapshot !== undefined) return new (await import("./snapshot.js")).Snapshot(options.snapshot, options);
  if (!options.updateSnapshot) return undefined;
  throw new UsageError(
    options.snapshotWords ? "--update-snapshot needs --snapshot <file> here." : '"updateSnapshot" needs "snapshot".',
  );
}
