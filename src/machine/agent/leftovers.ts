import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { builtFile } from "../../support/package.js";
import type { TreeIdentity } from "./process-tree.js";

/** Something that must not outlive this process. */
export type Leftover = { folder: string } | TreeIdentity;

const REAPER_IDLE_MS = 2000;

const pending = new Map<Leftover, () => void>();
let reaper: ChildProcess | undefined;
let idleTimer: NodeJS.Timeout | undefined;

function runPending(): void {
  for (const cleanUp of [...pending.values()].reverse()) cleanUp();
  pending.clear();
  reaper?.stdin?.write("[]\n");
}

/** No hook runs when a signal or a test runner ends this process, so another process is told what is left to do. */
function tellReaper(): void {
  if (!reaper) {
    reaper = spawn(process.execPath, [builtFile("reaper.js")], {
      detached: true,
      windowsHide: true,
      // It looks at the process table with programs of the system's, and must get none of Node's options.
      env: { PATH: process.env.PATH },
      stdio: ["pipe", "ignore", "ignore"],
    });
    for (const part of [reaper, reaper.stdin as Socket]) part?.on("error", () => {}).unref();
  }
  reaper.stdin?.write(`${JSON.stringify([...pending.keys()])}\n`);
  clearTimeout(idleTimer);
  if (pending.size > 0) return;
  idleTimer = setTimeout(() => {
    reaper?.stdin?.end();
    reaper = undefined;
  }, REAPER_IDLE_MS).unref();
}

/** Sees that a leftover goes however this process ends. Returns a function that runs `cleanUp` now instead. */
export function cleanUpByExit(leftover: Leftover, cleanUp: () => void): () => void {
  if (pending.size === 0) process.once("exit", runPending);
  pending.set(leftover, cleanUp);
  tellReaper();
  return () => {
    if (!pending.delete(leftover)) return;
    if (pending.size === 0) process.off("exit", runPending);
    cleanUp();
    tellReaper();
  };
}
