import { awakeBetween } from "../../session/clock.js";
import { succeeded } from "../../session/turn-facts.js";
import type { Conversation, Turn } from "../../session/types.js";

/** A turn's length from its first output, or else from its prompt. */
export function spanOf({ at, firstOutputAt, endedAt }: Turn, fromOutput: boolean): number {
  return awakeBetween(fromOutput ? (firstOutputAt ?? endedAt ?? at) : at, endedAt);
}

interface Shortest {
  fromPrompt: number;
  fromOutput: number;
}

function including(turn: Turn, known: Shortest | undefined): Shortest {
  const [fromPrompt, fromOutput] = [spanOf(turn, false), spanOf(turn, true)];
  return {
    fromPrompt: Math.min(fromPrompt, known?.fromPrompt ?? fromPrompt),
    fromOutput: Math.min(fromOutput, known?.fromOutput ?? fromOutput),
  };
}

/** How long the turns took that were left to end by themselves. */
export class ControlTurns {
  private readonly byPrompt = new Map<string, Shortest>();
  private readonly withOutput: Shortest | undefined;

  constructor({ turns, header }: Conversation) {
    // How long a scripted turn takes is down to its script, not to its prompt.
    for (const turn of turns.filter((turn) => succeeded(turn) && turn.modelCalls.length === 0)) {
      this.byPrompt.set(turn.prompt, including(turn, this.byPrompt.get(turn.prompt)));
      // Another client's trace has no repeats. Other prompts serve only against a turn that produced nothing at all.
      if (turn.outputs > 0 && !header?.scenario) this.withOutput = including(turn, this.withOutput);
    }
  }

  get any(): boolean {
    return this.byPrompt.size > 0;
  }

  /** Zero when there is no fair control. */
  shortestFor({ prompt, outputs }: Turn, fromOutput: boolean): number {
    const shortest = this.byPrompt.get(prompt) ?? (outputs === 0 ? this.withOutput : undefined);
    return shortest?.[fromOutput ? "fromOutput" : "fromPrompt"] ?? 0;
  }
}
