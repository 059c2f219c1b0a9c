import { existsSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { SYSTEM } from "../machine/system/index.js";
import type { ProcessId } from "../machine/system/system.js";
import type { Job } from "./job.js";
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

// A job that can write nothing shows otherwise that it ran. The harness then leaves its marker for it.

const isUnmarked = ({ path }: Job): boolean => !existsSync(path) && existsSync(dirname(path));

/** Looks in what the agent has shown its client or its model for the proof that a job printed. */
export function markFromOutput(jobs: Job[], text: () => string): void {
  for (const job of jobs.filter((candidate) => !candidate.long && isUnmarked(candidate))) {
    const proof = new RegExp(`${job.name}-proof-([\\da-f]+)`).exec(text())?.[1];
    if (proof) writeFileSync(job.path, Buffer.from(proof, "hex"));
  }
}

/** A long job's output may not be passed on before it ends, so it says in its title that it runs. */
export function markFromTitle(jobs: Job[]): void {
  const processesOf = jobFinder();
  for (const job of jobs.filter((candidate) => candidate.long && isUnmarked(candidate)))
    if (processesOf(job, " unmarked").length > 0) writeFileSync(job.path, "{}");
}

/** Found by name, because in a sandbox a job's own process id means nothing outside. Nothing where looking is slow. */
export function jobFinder(): (job: Job, titleEnd?: string) => ProcessId[] {
  let table: (ProcessId & { line: string })[] | undefined;
  return ({ name }, titleEnd = "") => {
    table ??= SYSTEM.listsQuickly
      ? SYSTEM.processes(SYSTEM.ownStart()).map((entry) => ({ ...entry, line: entry.command() }))
      : [];
    return table.filter(({ line }) => line.includes(`.cjs ${name}${titleEnd}`));
  };
}
