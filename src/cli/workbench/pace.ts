import { Latch } from "../../support/wait.js";

/** A page draws no faster than this. */
const GAP_MS = 16;

/** Says when to send news. In a flood no timer gets its turn, so each change looks at the clock itself. */
export class Pace {
  private due = new Latch();
  private timer: NodeJS.Timeout | undefined;
  private sentAt = 0;

  readonly wake = (): void => {
    const leftMs = this.sentAt + GAP_MS - performance.now();
    if (leftMs <= 0) this.due.open();
    else this.timer ??= setTimeout(() => this.due.open(), leftMs);
  };

  async next(): Promise<void> {
    await this.due.opened;
    clearTimeout(this.timer);
    [this.due, this.timer, this.sentAt] = [new Latch(), undefined, performance.now()];
  }
}
