/** The right to have agent processes. It goes with a process that is passed on. */
export interface Lease {
  /** Another scenario held one at the same time. */
  wasCrowded: boolean;
}

interface Waiter<Process> {
  /** Called at the moment of a handover, so that no event falls between two traces. */
  receive?: (process: Process) => void;
  wantsAlone?: boolean;
  admit(lease: Lease): void;
}

/** An agent that opens its first session faster than this gets a new process for every scenario. */
const SLOW_START_MS = 1000;

/** Bounds how many scenarios have an agent at once, and passes on the processes of an agent that is slow to start. */
export class ProcessPool<Process> {
  private readonly leases = new Set<Lease>();
  private readonly waiters: Waiter<Process>[] = [];
  private soleLease: Lease | undefined;
  private isSlow: boolean | undefined;

  constructor(
    private jobs: number,
    private mayShare: boolean,
  ) {}

  get isSharing(): boolean {
    return this.mayShare && this.isSlow === true;
  }

  get isCrowded(): boolean {
    return this.leases.size > 1;
  }

  /** Only the first start counts, since it ran alone. */
  noteStart(milliseconds: number): void {
    this.isSlow ??= milliseconds > SLOW_START_MS;
  }

  stopSharing(): void {
    this.mayShare = false;
  }

  /** For an agent that cannot start beside a copy of itself. */
  oneAtATime(): void {
    this.jobs = 1;
  }

  take(receive?: Waiter<Process>["receive"]): Promise<Lease> {
    return new Promise((admit) => {
      this.waiters.push({ receive, admit });
      this.admitNext();
    });
  }

  /** Goes ahead of all who wait, once nobody has an agent. Nobody gets one until this lease is released. */
  takeAlone(): Promise<Lease> {
    return new Promise((admit) => {
      this.waiters.unshift({ wantsAlone: true, admit });
      this.admitNext();
    });
  }

  /** Gives a process, and its lease, to the first waiting scenario that can use it. Returns whether there was one. */
  handOver(process: Process, lease: Lease): boolean {
    if (!this.isSharing || this.waiters[0]?.wantsAlone || lease === this.soleLease) return false;
    const index = this.waiters.findIndex(({ receive }) => receive);
    const [waiter] = index < 0 ? [] : this.waiters.splice(index, 1);
    lease.wasCrowded = this.isCrowded;
    waiter?.receive?.(process);
    waiter?.admit(lease);
    return waiter !== undefined;
  }

  release(lease: Lease): void {
    this.leases.delete(lease);
    if (lease === this.soleLease) this.soleLease = undefined;
    this.admitNext();
  }

  private admitNext(): void {
    // Scenarios spend much of their time waiting, so more are under way than may work. Each costs a start, though.
    const most = this.jobs === 1 ? 1 : this.isSharing ? this.jobs + 1 : this.jobs * 2;
    for (
      let [next] = this.waiters;
      next && !this.soleLease && this.leases.size < (next.wantsAlone ? 1 : most);
      [next] = this.waiters
    ) {
      const lease = { wasCrowded: false };
      this.leases.add(lease);
      if (next.wantsAlone) this.soleLease = lease;
      if (this.isCrowded) for (const held of this.leases) held.wasCrowded = true;
      this.waiters.shift()?.admit(lease);
    }
  }
}
