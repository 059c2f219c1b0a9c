import type { Lease, ProcessPool, Wish } from "./process-pool.js";
import type { MachineShare } from "./scheduler.js";
import type { Wear } from "./wear.js";

/** A scenario's place in a run: its right to have agent processes, and its share of the machine. */
export class Place<Process> {
  readonly alone: MachineShare["alone"];
  readonly idle: MachineShare["idle"];
  readonly pause: MachineShare["pause"];
  /** Gives the machine up, and keeps the processes. */
  readonly rest: MachineShare["leave"];
  private lease: Lease | undefined;

  constructor(
    private readonly pool: ProcessPool<Process>,
    private readonly share: MachineShare,
  ) {
    ({ alone: this.alone, idle: this.idle, pause: this.pause, leave: this.rest } = share);
  }

  /** Another scenario has an agent too. */
  get isCrowded(): boolean {
    return this.pool.isCrowded;
  }

  get wasCrowded(): boolean {
    return this.lease?.wasCrowded === true;
  }

  get isSharing(): boolean {
    return this.pool.isSharing;
  }

  /** A process that is not clean may be passed on too. */
  get mayWear(): boolean {
    return this.pool.sharing === "full";
  }

  /** Waits for the scenario's turn, in which it may be given a used process. */
  enter(wish: Omit<Wish<Process>, "admit">): Promise<void> {
    return new Promise((entered) => {
      const admit = (lease: Lease): void => {
        this.lease = lease;
        entered(this.share.enter());
      };
      this.pool.take({ ...wish, admit });
    });
  }

  /** Leaves a process to a waiting scenario. Returns whether there was one. */
  handOver(process: Process, wear: Wear): boolean {
    if (!this.lease || !this.pool.handOver(process, wear, this.lease)) return false;
    this.lease = undefined;
    return true;
  }

  leave(): void {
    if (this.lease) this.pool.release(this.lease);
    this.lease = undefined;
  }

  noteStart(wallMs: number, cpuMs: () => number | undefined): void {
    this.pool.noteStart(wallMs, cpuMs);
  }

  /** The agent does not start well in a used process, or beside a copy of itself. */
  avoid(condition: "inherited" | "crowded"): void {
    if (condition === "inherited") this.pool.stopSharing();
    else this.pool.oneAtATime();
  }
}
