/** When an event came: by the trace, and by a clock that stops while acp-check itself stands still. */
export interface Stamp {
  t: number;
  awake?: number;
}

/** A stall is noticed only once it is over, by when this many events inside it may have been stamped. */
const RECENT_KEPT = 2000;

/** One for a trace, since all its processes are watched by the same harness. */
export class Clock {
  private stalledMs = 0;
  private stalledUntil = Number.NEGATIVE_INFINITY;
  private recent: Required<Stamp>[] = [];

  stamp<At extends Stamp>(at: At): At {
    at.awake = Math.max(at.t, this.stalledUntil) - this.stalledMs;
    if (this.recent.push(at as Required<Stamp>) > 2 * RECENT_KEPT) this.recent = this.recent.slice(-RECENT_KEPT);
    return at;
  }

  /** Each process reports the same stall, which counts once. */
  stall(until: number, milliseconds: number): void {
    const from = Math.max(until - milliseconds, this.stalledUntil);
    if (until <= from) return;
    for (const at of this.recent) at.awake -= Math.max(0, Math.min(at.t, until) - from);
    this.recent = this.recent.filter(({ t }) => t > until);
    this.stalledMs += until - from;
    this.stalledUntil = until;
  }
}

const rounded = (milliseconds: number): number => Math.round(milliseconds * 10) / 10;

/** The time between two events that can be held against the agent. Zero if the second never came. */
export function awakeBetween(start: Stamp, end: Stamp = start): number {
  return rounded((end.awake ?? end.t) - (start.awake ?? start.t));
}

/** The rest of that time, for which acp-check stood still. */
export function stalledBetween(start: Stamp, end: Stamp = start): number {
  return rounded(end.t - start.t - awakeBetween(start, end));
}
