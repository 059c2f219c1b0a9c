/** A scenario's share of the machine. */
export interface MachineShare {
  enter(): Promise<void>;
  leave(): void;
  /** Runs a measurement while no other scenario works. */
  alone<Result>(measure: () => Promise<Result>): Promise<Result>;
  /** Lets other scenarios work during a wait. */
  idle<Result>(wait: () => Promise<Result>): Promise<Result>;
  /** For a wait that is too short to be worth losing one's place for. Only a measurement gets in. */
  pause<Result>(wait: () => Promise<Result>): Promise<Result>;
}

/** How many scenarios may work at once. More than `least` do only while `idleCores` shows that there is CPU to spare. */
export interface Places {
  least: number;
  most: number;
  idleCores?: () => number;
}

type Hold = "none" | "one" | "all";

interface Claim {
  hold: Hold;
  /** Its scenario has yet to begin. */
  isEntry: boolean;
  admit(): void;
}

export const LOOK_MS = 100;
const IDLE_CORES = { spare: 0.4, full: 0.15 };

/**
 * Shares the machine: work takes one place, a measurement takes all, and a wait takes none.
 * Scenarios that are under way go ahead of those that have yet to begin. It must be stopped.
 */
export class Scheduler {
  /** For how long there has lately been room and CPU for another scenario. */
  spareMs = 0;
  private limit: number;
  private readonly held: Record<Hold, number> = { none: 0, one: 0, all: 0 };
  private readonly queue: Claim[] = [];
  private readonly listeners = new Set<() => void>();
  private readonly timer = setInterval(() => this.look(), LOOK_MS).unref();
  private hasMeasured = false;

  constructor(private readonly places: Places) {
    this.limit = places.least;
  }

  /** Whether another scenario could begin at once. */
  get hasRoom(): boolean {
    return this.queue.length === 0 && this.fits("one");
  }

  /** Calls back whenever there may be more room. Returns a function that stops that. */
  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  stop(): void {
    clearInterval(this.timer);
  }

  /** A share that holds no place until `enter`. */
  share(): MachineShare {
    let held: Hold = "none";
    let usual: Hold = "none";
    let changes: Promise<void> | undefined;
    const change = (hold: Hold, isEntry: boolean): Promise<void> =>
      new Promise((admit) => {
        const had = held;
        if (hold === had) return admit();
        held = hold;
        this.held[had]--;
        this.enqueue({ hold, isEntry, admit }, hold === "none" || had === "all");
      });
    // Changes are chained, since a scenario may wait for two things at once. An entry counts from its call.
    const chain = (wanted: () => Hold, isEntry = false): Promise<void> => {
      const next = (): Promise<void> => change(wanted(), isEntry);
      changes = changes ? changes.then(next) : next();
      return changes;
    };
    const during = async <Result>(hold: Hold, task: () => Promise<Result>): Promise<Result> => {
      await chain(() => (usual === "none" ? usual : hold));
      try {
        return await task();
      } finally {
        await chain(() => usual);
      }
    };
    const settle = (hold: Hold): Promise<void> => {
      usual = hold;
      return chain(() => usual, true);
    };
    return {
      enter: () => settle("one"),
      leave: () => void settle("none"),
      alone: (measure) => during("all", measure),
      idle: (wait) => during("none", wait),
      pause: (wait) => (this.isMeasurementDue ? during("none", wait) : wait()),
    };
  }

  private get isMeasurementDue(): boolean {
    return this.queue.some(({ hold }) => hold === "all");
  }

  private fits(hold: Hold): boolean {
    const { one, all } = this.held;
    return hold === "none" || (all === 0 && one < (hold === "all" ? 1 : this.limit));
  }

  /** A claim to less than was held goes first. */
  private enqueue(claim: Claim, isLess: boolean): void {
    const firstEntry = claim.isEntry ? -1 : this.queue.findIndex(({ isEntry }) => isEntry);
    this.queue.splice(isLess ? 0 : firstEntry < 0 ? this.queue.length : firstEntry, 0, claim);
    this.admitNext();
  }

  private admitNext(): void {
    for (let [next] = this.queue; next && this.fits(next.hold); [next] = this.queue) {
      this.queue.shift();
      this.held[next.hold]++;
      this.hasMeasured ||= next.hold === "all";
      next.admit();
    }
    for (const listener of [...this.listeners]) listener();
  }

  private look(): void {
    const { least, most, idleCores } = this.places;
    const idle = idleCores?.();
    // Cores that stand idle for a measurement are not spare.
    const wasMeasuring = this.hasMeasured || this.isMeasurementDue;
    this.hasMeasured = this.held.all > 0;
    if (wasMeasuring) return;
    // Where others keep the cores busy, we still take our share.
    const isSpare = idle === undefined || idle >= IDLE_CORES.spare || this.held.one < least - 1;
    if (idle !== undefined && idle >= IDLE_CORES.spare && !this.hasRoom) this.limit = Math.min(most, this.limit + 1);
    else if (idle !== undefined && idle < IDLE_CORES.full) this.limit = Math.max(least, this.limit - 1);
    this.spareMs = Math.max(0, this.spareMs + (isSpare && this.hasRoom ? LOOK_MS : -LOOK_MS));
    this.admitNext();
  }
}
