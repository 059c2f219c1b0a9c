import type { Seat } from "../driver/context.js";

interface Waiter {
  places: number;
  admit(): void;
}

/** Each agent that waits still takes memory, so only so many scenarios are under way for each that may work. */
const UNDER_WAY_PER_JOB = 2;

/** Shares the machine: `jobs` scenarios work at a time, a measurement takes every place, and a wait takes none. */
export class Scheduler {
  private free: number;
  private underWay = 0;
  private readonly resuming: Waiter[] = [];
  private readonly starting: Waiter[] = [];

  constructor(private readonly jobs: number) {
    this.free = jobs;
  }

  async run<Result>(work: (seat: Seat) => Promise<Result>): Promise<Result> {
    await this.take(this.starting, 1);
    let held = 1;
    let over = false;
    let turns = Promise.resolve();
    // Changes are chained, since a scenario may wait for two things at once.
    const hold = (places: number): Promise<void> => {
      turns = turns.then(async () => {
        const wanted = over ? 0 : places;
        if (wanted === held) return;
        const taking = wanted > held ? this.take(this.resuming, wanted) : undefined;
        this.give(taking ? held : held - wanted);
        await taking;
        held = wanted;
      });
      return turns;
    };
    const during = async <Value>(places: number, task: () => Promise<Value>): Promise<Value> => {
      await hold(places);
      try {
        return await task();
      } finally {
        await hold(1);
      }
    };
    try {
      return await work({ alone: (measure) => during(this.jobs, measure), idle: (wait) => during(0, wait) });
    } finally {
      over = true;
      this.underWay--;
      void hold(0).then(() => this.give(0));
    }
  }

  private take(queue: Waiter[], places: number): Promise<void> {
    return new Promise((admit) => {
      queue.push({ places, admit });
      this.give(0);
    });
  }

  private give(places: number): void {
    this.free += places;
    for (;;) {
      const mayStart = this.underWay < (this.jobs === 1 ? 1 : this.jobs * UNDER_WAY_PER_JOB);
      const queue = this.resuming.length > 0 || !mayStart ? this.resuming : this.starting;
      const [next] = queue;
      if (!next || next.places > this.free) return;
      queue.shift();
      this.free -= next.places;
      if (queue === this.starting) this.underWay++;
      next.admit();
    }
  }
}
