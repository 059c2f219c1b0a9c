// A job that can write nothing shows otherwise that it ran. The harness then leaves its marker for it.

import { existsSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { SYSTEM } from "../machine/system/index.js";
import type { ProcessId } from "../machine/system/system.js";
import type { Job } from "./job.js";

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
    table ??= SYSTEM.listsQuickly ? SYSTEM.processes().map((entry) => ({ ...entry, line: entry.command() })) : [];
    return table.filter(({ line }) => line.includes(`.cjs ${name}${titleEnd}`));
  };
}
