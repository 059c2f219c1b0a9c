import type { AgentChannel } from "../driver/channel.js";
import type { Workspace } from "./workspace.js";

/** A live agent process that one scenario leaves to another, with the folders that it works in. */
export interface Handover {
  channel: AgentChannel;
  workspace: Workspace;
}

interface Waiter {
  /** Called at the moment of a handover, so that no event falls between two traces. */
  receive: ((handover: Handover) => void) | undefined;
  admit(): void;
}

/** An agent that opens its first session faster than this gets a new process for every scenario. */
const SLOW_START_MS = 1500;

/** Bounds how many scenarios have an agent at once, and passes on the processes of an agent that is slow to start. */
export class ProcessPool {
  private inUse = 0;
  private isSlow: boolean | undefined;
  private readonly waiters: Waiter[] = [];

  constructor(
    private readonly jobs: number,
    private mayShare: boolean,
  ) {}

  get isSharing(): boolean {
    return this.mayShare && this.isSlow === true;
  }

  /** Only the first start counts, since it ran alone. */
  noteStart(milliseconds: number): void {
    this.isSlow ??= milliseconds > SLOW_START_MS;
  }

  stopSharing(): void {
    this.mayShare = false;
  }

  take(receive: Waiter["receive"]): Promise<void> {
    return new Promise((admit) => {
      this.waiters.push({ receive, admit });
      this.admitNext();
    });
  }

  /** Gives a process, and its lane, to the first waiting scenario that can use it. Returns whether there was one. */
  handOver(handover: Handover): boolean {
    const index = this.isSharing ? this.waiters.findIndex(({ receive }) => receive) : -1;
    const [waiter] = index < 0 ? [] : this.waiters.splice(index, 1);
    waiter?.receive?.(handover);
    waiter?.admit();
    return waiter !== undefined;
  }

  release(): void {
    this.inUse--;
    this.admitNext();
  }

  private admitNext(): void {
    // Scenarios spend much of their time waiting, so more are under way than may work. Each costs a start, though.
    const pool = this.jobs === 1 ? 1 : this.isSharing ? this.jobs + 1 : this.jobs * 2;
    for (; this.inUse < pool && this.waiters.length > 0; this.inUse++) this.waiters.shift()?.admit();
  }
}
