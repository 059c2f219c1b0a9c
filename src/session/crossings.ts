// Keeps the subjects of exactly aimed cancels the same from run to run, though each may land a little off its aim.
import { PHASES } from "../trace/phases.js";
import type { Turn } from "./types.js";

/** A cancel that crossed a permission request on the wire met the agent at that request. */
export function placeCancel({ cancel, permissions, modelCalls }: Turn): void {
  const last = modelCalls.at(-1);
  if (!cancel?.point || cancel.heldBy || !last || last.at.event > cancel.at.event) return;
  const crossed = permissions.findIndex(({ at }) => at.event > cancel.at.event);
  if (crossed >= 0) cancel.moment = PHASES.permission(crossed + 1);
}

/**
 * A cancel that is aimed at an exact point may cross the next request to the model, by chance. An agent that then sits
 * that request out has the same fault as one that does so when cancelled before the first token.
 */
export function crossedRequest({ cancel, modelCalls }: Turn): string | undefined {
  const didCross = cancel?.point && modelCalls.some(({ at }) => at.event > cancel.at.event);
  return didCross ? "before-first-update" : undefined;
}
