import { existsSync } from "node:fs";
import type { Job } from "./job.js";
import { markFromTitle } from "./job-proof.js";
import type { TurnMoments } from "./turn-moments.js";

const POLL_MS = 4;
const TITLE_POLL_MS = 250;

/** Notes the start and the end of each job, by the files that it leaves, until `over` settles. */
export function watchJobs(jobs: Job[], moments: TurnMoments, over: Promise<unknown>): void {
  if (jobs.length === 0) return;
  // A job that an earlier turn ran has left its files already.
  const waiting = new Set(jobs.filter(({ path }) => !existsSync(path)));
  const running = new Set<Job>();
  const timer = setInterval(() => {
    for (const job of waiting) {
      if (!existsSync(job.path)) continue;
      waiting.delete(job);
      running.add(job);
      moments.note("command-start");
      if (job.long) moments.count("command");
    }
    for (const job of running) {
      if (!existsSync(`${job.path}.over`)) continue;
      running.delete(job);
      moments.note("command-end");
    }
  }, POLL_MS).unref();
  const titleTimer = setInterval(() => markFromTitle([...waiting]), TITLE_POLL_MS).unref();
  void over.then(() => [timer, titleTimer].forEach(clearInterval));
}
