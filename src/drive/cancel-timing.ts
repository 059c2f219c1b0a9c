// When a trial that ran beside other scenarios must be timed again alone.
import { PATIENCE } from "../session/patience.js";
import type { TurnResult } from "./turn-log.js";

/** The agent answered only once the harness had given up waiting. */
export const wasStuck = ({ cancelLatencyMs = 0 }: TurnResult, budgetMs: number): boolean =>
  cancelLatencyMs >= Math.max(PATIENCE.workAfterCancel, budgetMs);

/** Beside other scenarios a time over the budget proves nothing. Work that we had to end is a finding in any case. */
export function isInDoubt(result: TurnResult, budgetMs: number): boolean {
  const { stopping, cancelLatencyMs = 0 } = result;
  if (!stopping?.wasForced) return (stopping?.afterMs ?? 0) > budgetMs;
  return cancelLatencyMs > budgetMs && !wasStuck(result, budgetMs);
}
