/** Whether a promise settles within a time. Leaves no timer behind. */
export async function settlesWithin(promise: Promise<unknown>, milliseconds: number): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  // Timers run before input is read, so input that came in time gets one more turn of the event loop.
  const expiry = new Promise<boolean>((resolve) => {
    timer = setTimeout(() => setImmediate(resolve, false), milliseconds);
  });
  try {
    return await Promise.race([promise.then(() => true), expiry]);
  } finally {
    clearTimeout(timer);
  }
}

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Whether a condition comes true within a time. */
export async function comesTrue(condition: () => boolean, milliseconds: number, everyMs = 20): Promise<boolean> {
  const deadline = performance.now() + milliseconds;
  while (!condition()) {
    if (performance.now() >= deadline) return false;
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
