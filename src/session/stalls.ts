import type { AgentProcess, Excerpt } from "./types.js";

/** For how long the harness stood still between two events. */
export function stalledBetween({ stalls }: AgentProcess, start: Excerpt, end: Excerpt | undefined): number {
  const until = end?.t ?? start.t;
  return stalls.reduce((sum, { from, to }) => sum + Math.max(0, Math.min(to, until) - Math.max(from, start.t)), 0);
}

/** The time between two events that can be held against the agent. */
export function awakeBetween(connection: AgentProcess, start: Excerpt, end: Excerpt | undefined): number {
  return (end?.t ?? start.t) - start.t - stalledBetween(connection, start, end);
}
