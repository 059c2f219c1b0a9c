const SHORTEST_WAIT_MS = 2000;
const MARGIN = 3;

export const EXIT_WAIT = "exit";

/**
 * Makes a hung agent cost one timeout rather than one for each scenario. Once a kind of wait has run out,
 * later ones get only a few times the slowest that succeeded. They are marked `shortened`, and prove nothing.
 */
export class Deadlines {
  /**
   * Waits may be shortened only where the first that runs out settles the result: a hang the verdict, and a late exit
   * its one warning.
   */
  constructor(
    private readonly mayShorten: { hang: boolean; exit: boolean },
    private readonly slowest = new Map<string, number>(),
    private readonly exhausted = new Set<string>(),
    private readonly isJudged = true,
  ) {}

  /** For a scenario that no rule judges. A wait that runs out there proves nothing, so it must shorten no other. */
  unjudged(): Deadlines {
    return new Deadlines(this.mayShorten, this.slowest, this.exhausted, false);
  }

  allowance(kind: string, fullMs: number): number {
    if (!this.exhausted.has(kind) || !this.mayShorten[kind === EXIT_WAIT ? "exit" : "hang"]) return fullMs;
    return Math.min(fullMs, Math.max(SHORTEST_WAIT_MS, MARGIN * (this.slowest.get(kind) ?? 0)));
  }

  succeeded(kind: string, milliseconds: number): void {
    this.slowest.set(kind, Math.max(milliseconds, this.slowest.get(kind) ?? 0));
  }

  ranOut(kind: string): void {
    if (this.isJudged) this.exhausted.add(kind);
  }
}
