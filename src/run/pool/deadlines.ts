const SHORTEST_WAIT_MS = 2000;
const MARGIN = 3;

export const EXIT_WAIT = "exit";

/**
 * Makes a hung agent cost one timeout rather than one for each scenario. Once a kind of wait has run out,
 * later ones get only a few times the slowest that succeeded. They are marked `shortened`, and prove nothing.
 */
export class Deadlines {
  private readonly slowest = new Map<string, number>();
  private readonly exhausted = new Set<string>();

  /** Waits may be shortened only where the first hang settles the verdict. */
  constructor(private readonly mayShorten: boolean) {}

  allowance(kind: string, fullMs: number): number {
    // An agent that stays on after its input has closed is judged by the first such wait alone.
    if (!this.exhausted.has(kind) || (!this.mayShorten && kind !== EXIT_WAIT)) return fullMs;
    return Math.min(fullMs, Math.max(SHORTEST_WAIT_MS, MARGIN * (this.slowest.get(kind) ?? 0)));
  }

  succeeded(kind: string, milliseconds: number): void {
    this.slowest.set(kind, Math.max(milliseconds, this.slowest.get(kind) ?? 0));
  }

  ranOut(kind: string): void {
    this.exhausted.add(kind);
  }
}
