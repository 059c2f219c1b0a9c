// The situations by which a baseline tells faults with one subject apart. Each follows from what we did, and never from timing.
import { circumstanceBefore } from "../session/circumstances.js";
import type { Excerpt, Turn } from "../session/types.js";

/** What was special about a turn by the time of an event in it. Nothing, for a session's first prompt with no tools. */
export function situationOf(turn: Turn, at: Excerpt = turn.at): string | undefined {
  const probe = turn.request.mistake ?? turn.request.probe;
  if (probe) return probe;
  const circumstance = circumstanceBefore(turn, at);
  if (circumstance) return `after-${circumstance.kind}`;
  if (turn.modelCalls.some((call) => call.calls && call.at.event < at.event)) return "after-tools";
  return turn.earlier && "later-prompt";
}
