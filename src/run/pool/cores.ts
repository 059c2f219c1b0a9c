import { availableParallelism, cpus } from "node:os";
import { sumOf } from "../../support/lists.js";

const idleMs = (): number => sumOf(cpus().map(({ times }) => times.idle));

/**
 * Gives a function that says how many cores have stood idle since it was last called.
 * Nothing where some of the machine's cores are not ours to use.
 */
export function watchIdleCores(): (() => number) | undefined {
  if (cpus().length !== availableParallelism()) return undefined;
  let last = { at: performance.now(), idleMs: idleMs() };
  return () => {
    const before = last;
    last = { at: performance.now(), idleMs: idleMs() };
    return (last.idleMs - before.idleMs) / (last.at - before.at);
  };
}
