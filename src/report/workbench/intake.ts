// Lets events on to the page at once, except text that seems to begin a secret, which waits for what follows to tell.
import type { FreshEvent } from "../../run/observer.js";
import type { TraceEvent } from "../../trace/events.js";

/** After so long it is shown with that part hidden. */
const LONGEST_WAIT_MS = 1000;

export class Intake {
  private readonly waiting: TraceEvent[] = [];
  /** How many were let in before their lasting form was known. */
  private ahead = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly take: (event: TraceEvent) => void) {}

  offer({ shown, isChanged, isAgentsNotification }: FreshEvent): void {
    const isBehind = this.waiting.length > 0;
    this.waiting.push(shown);
    if (isAgentsNotification && (isChanged || isBehind))
      this.timer ??= setTimeout(() => this.release(), LONGEST_WAIT_MS).unref();
    else this.release();
  }

  /** Takes the lasting form of each offered event, in their order. */
  confirm(clean: TraceEvent): void {
    if (this.ahead > 0) this.ahead--;
    else {
      this.waiting.shift();
      this.take(clean);
      if (this.waiting.length === 0) this.release();
    }
  }

  private release(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.ahead += this.waiting.length;
    for (const shown of this.waiting.splice(0)) this.take(shown);
  }
}
