const TICK_MS = 10;
/** While something is being timed, and at other times. */
const FINE_STALL_MS = 40;
const COARSE_STALL_MS = 250;

/** Notices the harness itself standing still: a busy machine, Ctrl-Z, a laptop's sleep. */
export class StallWatch {
  private lastTick = performance.now();
  private timings = 0;
  private isStopped = false;
  private readonly timer = setInterval(() => this.check(), TICK_MS).unref();

  constructor(private readonly onStall: (milliseconds: number) => void) {}

  /** Notices short stalls too, until `done` settles. */
  async closely(done: Promise<unknown>): Promise<void> {
    this.check();
    this.timings++;
    await done;
    this.check();
    this.timings--;
  }

  stop(): void {
    this.check();
    clearInterval(this.timer);
    this.isStopped = true;
  }

  private check(): void {
    if (this.isStopped) return;
    const gapMs = performance.now() - this.lastTick;
    this.lastTick += gapMs;
    if (gapMs > (this.timings > 0 ? FINE_STALL_MS : COARSE_STALL_MS)) this.onStall(Math.round(gapMs - TICK_MS));
  }
}
