import fc from "fast-check";
import type { Step } from "../../../drive/steps/types.js";
import type { Abilities } from "./abilities.js";
import { type Commands, conversations, stepsOf } from "./conversations.js";

/** The endless series of conversations that a seed gives for an agent. */
export class SeededConversations {
  constructor(
    private readonly abilities: Abilities,
    private readonly seed: number,
  ) {}

  steps(number: number): Step[] {
    return stepsOf(fc.sample(conversations(this.abilities), this.placeOf(number))[0] as Commands);
  }

  /**
   * The fewest and plainest steps, out of the first `length` of a conversation, for which `shows` is still true.
   * It is taken to be true of those first steps, and is asked once for each other list.
   */
  async shrink(number: number, length: number, shows: (steps: Step[]) => Promise<boolean>): Promise<Step[]> {
    const known = new Map<string, boolean>();
    let best: Step[] | undefined;
    const property = fc.asyncProperty(conversations(this.abilities), async (commands) => {
      const steps = stepsOf(commands, length);
      const key = JSON.stringify(steps);
      const isShown = known.get(key) ?? (!best || (steps.length > 0 && (await shows(steps))));
      known.set(key, isShown);
      if (isShown) best = steps;
      return !isShown;
    });
    await fc.check(property, this.placeOf(number));
    return best ?? [];
  }

  private placeOf(number: number): { seed: number; path: string; numRuns: number; unbiased: boolean } {
    return { seed: this.seed, path: String(number), numRuns: 1, unbiased: true };
  }
}
