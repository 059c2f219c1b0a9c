import type { Lease, ProcessPool } from "./process-pool.js";
import type { MachineShare } from "./scheduler.js";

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

  /** Waits for the scenario's turn. With `receive`, it may be given a used process. */
  async enter(wantsAlone: boolean, receive?: (process: Process) => void): Promise<void> {
    this.lease = await (wantsAlone ? this.pool.takeAlone() : this.pool.take(receive));
    await this.share.enter();
  }

  /** Leaves a process to a waiting scenario. Returns whether there was one. */
  handOver(process: Process): boolean {
    if (!this.lease || !this.pool.handOver(process, this.lease)) return false;
    this.lease = undefined;
    return true;
  }

  leave(): void {
    if (this.lease) this.pool.release(this.lease);
    this.lease = undefined;
  }

  noteStart(milliseconds: number): void {
    this.pool.noteStart(milliseconds);
  }

  /** The agent does not start well in a used process, or beside a copy of itself. */
  avoid(condition: "inherited" | "crowded"): void {
    if (condition === "inherited") this.pool.stopSharing();
    else this.pool.oneAtATime();
  }
}
