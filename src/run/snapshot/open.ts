import { UsageError } from "../../support/errors.js";
import type { CheckOptions, LintOptions } from "../options.js";
import type { Snapshot } from "./snapshot.js";

/** The run's snapshot, if it has one. What reads and compares it is loaded only then, since start-up time counts. */
export async function snapshotFor(options: LintOptions & Pick<CheckOptions, "bail">): Promise<Snapshot | undefined> {
  if (options.updateSnapshot && options.bail)
    throw new UsageError("Writing a snapshot takes a run to its end, so --bail does not go with it.");
  if (options.snapshot !== undefined) return new (await import("./snapshot.js")).Snapshot(options.snapshot, options);
  if (!options.updateSnapshot) return undefined;
  throw new UsageError(
    options.snapshotWords ? "--update-snapshot needs --snapshot <file> here." : '"updateSnapshot" needs "snapshot".',
  );
}
