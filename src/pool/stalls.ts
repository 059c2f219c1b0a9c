const TICK_MS = 10;
const STALL_MS = 40;

/** Watches for the harness itself standing still. Returns a function that stops and gives the time lost. */
export function watchForStalls(): () => number {
  let lastTick = performance.now();
  let lostMs = 0;
  const tick = (): void => {
    const now = performance.now();
    if (now - lastTick > STALL_MS) lostMs += now - lastTick - TICK_MS;
    lastTick = now;
  };
  const timer = setInterval(tick, TICK_MS).unref();
  return () => {
    clearInterval(timer);
    tick();
    return Math.round(lostMs);
  };
}
