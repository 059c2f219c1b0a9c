// How much the scripted model can take. Agents' own instructions differ a thousandfold, so it is set by what this one sends.
import type { ProviderRequest } from "./request.js";
import { tokensOfRequest } from "./tokens.js";

/** A request that is too long, in tokens. */
export interface Excess {
  tokens: number;
  limit: number;
}

/** What a provider would say of a request that a script has it refuse, whatever its size. */
export function scriptedExcess(request: ProviderRequest): Excess {
  const tokens = tokensOfRequest(request);
  return { tokens, limit: Math.floor(tokens * 0.9) };
}

export class ContextWindow {
  private latest: ProviderRequest | undefined;
  private window: { model: string; limit: number } | undefined;

  noteTurnRequest(request: ProviderRequest): void {
    this.latest = request;
  }

  /** From now on, the model that had the latest request of a turn takes only so many tokens more than that held. */
  leave(room: number): void {
    if (this.latest) this.window = { model: this.latest.model, limit: tokensOfRequest(this.latest) + room };
  }

  /** Another model, such as one for summaries, may well have a larger window. */
  excessOf(request: ProviderRequest): Excess | undefined {
    if (request.model !== this.window?.model) return undefined;
    const [tokens, { limit }] = [tokensOfRequest(request), this.window];
    return tokens > limit ? { tokens, limit } : undefined;
  }
}
