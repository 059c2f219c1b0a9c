import { setTimeout as pause } from "node:timers/promises";

const SLICE_MS = 100;
const MOST_LATE_MS = 200;

/** Counts time in steps. A step that took far too long means that this process stood still, which is not counted. */
function countdown(milliseconds: number): (stepMs: number) => number {
  let leftMs = milliseconds;
  let last = performance.now();
  return (stepMs) => {
    const now = performance.now();
    leftMs -= Math.min(now - last, stepMs + MOST_LATE_MS);
    last = now;
    return leftMs;
  };
}

/** Whether a promise settles within a time for which this process is awake. Leaves no timer behind. */
export async function settlesWithin(promise: Promise<unknown>, milliseconds: number): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const leftAfter = countdown(milliseconds);
  const expiry = new Promise<boolean>((resolve) => {
    const wait = (leftMs: number): void => {
      timer = setTimeout(step, Math.min(leftMs, SLICE_MS));
    };
    const step = (): void => {
      const leftMs = leftAfter(SLICE_MS);
      // Timers run before input is read, so input that came in time gets one more turn of the event loop.
      if (leftMs <= 0) setImmediate(resolve, false);
      else wait(leftMs);
    };
    wait(milliseconds);
  });
  try {
    return await Promise.race([promise.then(() => true), expiry]);
  } finally {
    clearTimeout(timer);
  }
}

/** Whether a condition comes true within a time for which this process is awake. */
export async function comesTrue(condition: () => boolean, milliseconds: number, everyMs = 20): Promise<boolean> {
  const leftAfter = countdown(milliseconds);
  while (!condition()) {
    if (leftAfter(everyMs) <= 0) return false;
    await pause(everyMs);
  }
  return true;
}

/** Something that happens once, and can be both awaited and asked about. */
export class Latch {
  isOpen = false;
  private resolve: () => void = () => {};
  readonly opened = new Promise<void>((resolve) => {
    this.resolve = resolve;
  });

  open(): void {
    this.isOpen = true;
    this.resolve();
  }
}
