import type { Scheduler } from "./scheduler.js";
import { isWithin, type Wear } from "./wear.js";

/** The right to have agent processes. It goes with a process that is passed on. */
export interface Lease {
  /** Another scenario held one at the same time. */
  wasCrowded: boolean;
}

/** What a scenario asks of the pool. */
export interface Wish<Process> {
  /** It goes ahead of all who wait, once nobody has an agent. Nobody gets one until its lease is released. */
  wantsAlone?: boolean;
  /** The most that a used process may have been through. Without it, it needs a new one. */
  takes?: Wear;
  /** Called at the moment of a handover, so that no event falls between two traces. */
  receive?(process: Process): void;
  /** Called at the moment that it gets its lease, so that the next is weighed against its place. */
  admit(lease: Lease): void;
}

/** `careful` is for a snapshot, whose facts should not depend on what ran before. */
export type Sharing = "none" | "careful" | "full";

/** An agent that opens its first session for less than both gets a new process for every scenario. */
const DEAR_START = { wallMs: 1000, cpuMs: 100 };
/** Scenarios spend much of their time waiting, so more have an agent than may work. */
const LEASES_A_JOB = 3;

/** Says when a scenario may start an agent, and passes on the processes of an agent that is dear to start. */
export class ProcessPool<Process> {
  private readonly leases = new Set<Lease>();
  private readonly waiters: Wish<Process>[] = [];
  private soleLease: Lease | undefined;
  /** The scenario that ran alone still has its process. */
  private isFirstHeld = true;
  private start: { wallMs: number; isDear: boolean } | undefined;
  /** How many scenarios that could have inherited a process have started one, beside the first scenario's. */
  private sharedStarts = 0;
  private stopListening: (() => void) | undefined;

  constructor(
    private readonly scheduler: Scheduler,
    private jobs: number,
    public sharing: Sharing,
  ) {}

  get isSharing(): boolean {
    return this.sharing !== "none" && this.start?.isDear === true;
  }

  get isCrowded(): boolean {
    return this.leases.size > 1;
  }

  /** Only the first start counts, since it ran alone. Its CPU is the steadier measure, where the system shows that. */
  noteStart(wallMs: number, cpuMs: () => number | undefined): void {
    this.start ??= {
      wallMs,
      isDear: wallMs > DEAR_START.wallMs || (this.sharing === "full" && (cpuMs() ?? wallMs) > DEAR_START.cpuMs),
    };
  }

  stopSharing(): void {
    this.sharing = "none";
    this.admitNext();
  }

  /** For an agent that cannot start beside a copy of itself. */
  oneAtATime(): void {
    this.jobs = 1;
  }

  take(wish: Wish<Process>): void {
    this.waiters.splice(wish.wantsAlone ? 0 : this.waiters.length, 0, wish);
    // Idle time in which nobody waited is no reason to start a process.
    if (!this.stopListening) this.scheduler.spareMs = 0;
    this.stopListening ??= this.scheduler.onChange(() => this.admitNext());
    this.admitNext();
  }

  /** Gives a process, and its lease, to the first waiting scenario that can use it. Returns whether there was one. */
  handOver(process: Process, wear: Wear, lease: Lease): boolean {
    if (!this.isSharing || this.waiters[0]?.wantsAlone || lease === this.soleLease) return false;
    const taker = this.waiters.find(({ takes }) => takes && isWithin(wear, takes));
    if (!taker) return false;
    this.isFirstHeld = false;
    lease.wasCrowded = this.isCrowded;
    taker.receive?.(process);
    this.admit(taker, lease);
    return true;
  }

  release(lease: Lease): void {
    this.leases.delete(lease);
    this.isFirstHeld = false;
    if (lease === this.soleLease) this.soleLease = undefined;
    this.admitNext();
  }

  /**
   * Once there are processes enough to fill the machine, a scenario that can inherit one waits for that,
   * until the machine has stood idle for as long as a start takes. The more that wait, the sooner a start pays.
   */
  private mayStart(wish: Wish<Process>): boolean {
    if (!wish.takes || wish.wantsAlone || !this.isSharing || this.leases.size === 0) return true;
    // The run's first scenario is about to leave a warm one.
    if (this.isFirstHeld && wish === this.waiters.find(({ takes }) => takes)) return false;
    if (this.sharedStarts + 1 < this.jobs) return true;
    const share = Math.min(1, this.leases.size / this.waiters.length);
    return this.scheduler.spareMs > (this.start?.wallMs ?? 0) * share;
  }

  private admitNext(): void {
    const most = this.jobs === 1 || this.waiters[0]?.wantsAlone ? 1 : this.jobs * LEASES_A_JOB;
    // Others may be waiting for a pool's only scenario, so that one queues for its place.
    if (this.soleLease || this.leases.size >= most || (this.leases.size > 0 && !this.scheduler.hasRoom)) return;
    const next = this.waiters.find((wish) => this.mayStart(wish));
    if (next) this.open(next);
  }

  private open(wish: Wish<Process>): void {
    const lease = { wasCrowded: false };
    this.leases.add(lease);
    if (wish.wantsAlone) this.soleLease = lease;
    if (wish.takes) this.sharedStarts++;
    this.scheduler.spareMs = 0;
    if (this.isCrowded) for (const held of this.leases) held.wasCrowded = true;
    this.admit(wish, lease);
  }

  private admit(wish: Wish<Process>, lease: Lease): void {
    this.waiters.splice(this.waiters.indexOf(wish), 1);
    if (this.waiters.length === 0) {
      this.stopListening?.();
      this.stopListening = undefined;
    }
    wish.admit(lease);
    this.admitNext();
  }
}
