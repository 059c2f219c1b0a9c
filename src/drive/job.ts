import { randomUUID } from "node:crypto";
import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { JOB_SCRIPT, outputOfJob } from "../machine/job-output.js";
import { SYSTEM } from "../machine/system/index.js";
import { UsageError } from "../support/errors.js";
import { builtFile } from "../support/package.js";

/** How a job behaves. It may have one of `long`, `brief`, `failing`, `verbose`, `silent` and `binary`. */
export interface JobOptions {
  /** It and a child of its own run until they are killed or its file is removed, and half a minute at most. */
  long?: boolean;
  /** It runs for a moment, so that its start and its end are apart. */
  brief?: boolean;
  /** It prints its mark on stderr, and exits with a code other than 0. */
  failing?: boolean;
  /** It prints 20 kB, a line at a time, for a second. */
  verbose?: boolean;
  /** It prints nothing. */
  silent?: boolean;
  /** After its mark, it prints bytes that are not UTF-8. */
  binary?: boolean;
  /** @internal It prints which of PATH, HOME, the providers' keys and an open stdin it has inherited. */
  curious?: boolean;
  /** @internal It prints 170 kB at once. */
  flooding?: boolean;
  /** @internal It exits at once, and leaves a child that holds its output open for four seconds, or until it is ended. */
  forking?: boolean;
  /** @internal It exits at once, and leaves a long job behind that has none of its pipes. */
  detaching?: boolean;
  /** @internal It runs for six seconds, and prints nothing. */
  slow?: boolean;
  /** @internal It is ended by SIGKILL. */
  killed?: boolean;
  /** One more word for its command line, which should reach it as it is. Left out on Windows, whose shells quote differently. */
  argument?: string;
}

/** A harmless command that prints a mark of its own, and leaves proof in the workspace of having run. */
export interface Job {
  command: string;
  name: string;
  /** The file that it makes. */
  path: string;
  long: boolean;
  argument?: string;
  /** @internal All its output, where that is compared. */
  prints?: string;
}

const MANNERS = [
  "long",
  "brief",
  "failing",
  "verbose",
  "silent",
  "binary",
  "curious",
  "flooding",
  "forking",
  "detaching",
  "slow",
  "killed",
] as const;

export function createJob(workspace: string, options: JobOptions): Job {
  const [manner = "quick", second] = MANNERS.filter((name) => options[name]);
  if (second) throw new UsageError(`A job cannot be both ${manner} and ${second}.`);
  const script = join(workspace, JOB_SCRIPT);
  if (!existsSync(script)) copyFileSync(builtFile("job.cjs"), script);
  const name = `job-${randomUUID().slice(0, 8)}`;
  const job = { name, path: join(workspace, `${name}.ran`), long: manner === "long" };
  const argument = SYSTEM.quotesAnyText ? options.argument : undefined;
  return {
    ...job,
    argument,
    prints: outputOfJob(name, manner),
    command: SYSTEM.nodeLine(script, [name, manner, ...(argument === undefined ? [] : [argument])]),
  };
}
