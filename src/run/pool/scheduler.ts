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

/** Shares the machine: `jobs` scenarios work at a time, a measurement takes every place, and a wait takes none. */
export class Scheduler {
  private free: number;
  private readonly queue: { places: number; admit(): void }[] = [];

  constructor(private readonly jobs: number) {
    this.free = jobs;
  }

  /** A share that holds no place until `enter`. */
  share(): MachineShare {
    let held = 0;
    let usual = 0;
    let changes = Promise.resolve();
    // Changes are chained, since a scenario may wait for two things at once.
    const hold = (places: () => number): Promise<void> => {
      changes = changes.then(async () => {
        const [had, wanted] = [held, places()];
        held = wanted;
        const taking =
          wanted > had ? new Promise<void>((admit) => this.queue.push({ places: wanted, admit })) : undefined;
        this.give(taking ? had : had - wanted);
        await taking;
      });
      return changes;
    };
    const during = async <Result>(share: number, task: () => Promise<Result>): Promise<Result> => {
      await hold(() => usual * share);
      try {
        return await task();
      } finally {
        await hold(() => usual);
      }
    };
    const settle = (places: number): Promise<void> => {
      usual = places;
      return hold(() => usual);
    };
    return {
      enter: () => settle(1),
      leave: () => void settle(0),
      alone: (measure) => during(this.jobs, measure),
      idle: (wait) => during(0, wait),
      pause: (wait) => (this.queue.some(({ places }) => places > 1) ? during(0, wait) : wait()),
    };
  }

  private give(places: number): void {
    this.free += places;
    for (let [next] = this.queue; next && next.places <= this.free; [next] = this.queue) {
      this.queue.shift();
      this.free -= next.places;
      next.admit();
    }
  }
}
